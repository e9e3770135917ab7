#include "core/ftrace/text_format.h"

#include "core/ftrace/known_layouts.h"
#include "core/ftrace/text_scanning.h"

#include <cstring>

namespace stallview::ftrace {
namespace {

/// "pid" in "comm=a pid=", or "fd" in "fd: ".
std::string_view lastKeyIn(std::string_view text)
{
    text = text.substr(0, text.find_last_not_of("=: ") + 1);
    std::size_t begin = text.size();
    while (begin > 0 && isWordCharacter(text[begin - 1]))
        --begin;
    return text.substr(begin);
}

/// Where the next value begins: after a word at the start or after a space, and the separator.
std::size_t nextValueIn(std::string_view text, std::string_view separator)
{
    for (std::size_t at = text.find(separator); at != std::string_view::npos; at = text.find(separator, at + 1)) {
        const std::string_view key = at > 0 && isWordCharacter(text[at - 1]) ? lastKeyIn(text.substr(0, at)) : "";
        if (!key.empty() && !isDigit(key.front()) && (key.size() == at || text[at - key.size() - 1] == ' '))
            return at + separator.size();
    }
    return std::string_view::npos;
}

/// Takes a number from the front if the value is one, perhaps with a unit after it, as in "runtime=5 [ns]".
Notation takeNotation(std::string_view key, std::string_view& value, bool isSyscall)
{
    std::string_view rest = value;
    const std::size_t digits = takeHexadecimal(rest) ? value.size() - rest.size() : 0;
    // A pointer has sixteen digits and no 0x.
    const bool isPointer = digits == 16 && (value.starts_with('0') || value.starts_with("ff"));
    const Notation notation =
        isSyscall || isPointer || value.starts_with("0x") ? Notation::Hexadecimal : Notation::Signed;
    rest = value;
    if (key.ends_with("comm") || (key.ends_with("name") && !isSyscall) || !takePrintedValue(rest, notation) ||
        !(rest.empty() || rest == "," || rest == " [ns]"))
        return Notation::Text;
    value = rest;
    return notation;
}

} // namespace

/// Tries one layout on one body.
class TextFormat::Match {
public:
    Match(std::string_view body, std::uint32_t cellBytes, char* cells)
        : m_body(body), m_cellBytes(cellBytes), m_cells(cells)
    {
    }

    /// Returns what follows a last number, which newer kernels may have added.
    std::optional<std::string_view> take(std::span<const Item> items, std::string_view rest)
    {
        for (; !items.empty(); items = items.subspan(1)) {
            const Item& item = items.front();
            if (item.notation == Notation::Text)
                return takeFromText(items, rest);
            for (std::size_t i = 0; i < (item.notation == Notation::Registers ? registerCount : 1); ++i) {
                const auto value =
                    i == 0 || takeText(rest, ", ") ? takePrintedValue(rest, item.notation) : std::nullopt;
                if (!value)
                    return std::nullopt;
                std::memcpy(m_cells + item.offset + i * sizeof *value, &*value, sizeof *value);
            }
            if (!takeText(rest, item.after) || (items.size() == 1 && !item.after.empty() && !rest.empty()))
                return std::nullopt;
        }
        return rest.empty() || rest.starts_with(' ') ? std::optional(rest) : std::nullopt;
    }

    void storeText(const Item& item, std::string_view text)
    {
        const auto place =
            static_cast<std::uint32_t>(text.size() << 16U | (m_cellBytes + (text.data() - m_body.data())));
        std::memcpy(m_cells + item.offset, &place, sizeof place);
    }

private:
    /// A text may hold what follows it, so it ends at the first place from which the rest fits.
    std::optional<std::string_view> takeFromText(std::span<const Item> items, std::string_view rest)
    {
        const Item& item = items.front();
        std::size_t end = item.after.empty() ? rest.size() : rest.find(item.after);
        for (; end != std::string_view::npos && m_triesLeft-- > 0; end = rest.find(item.after, end + 1)) {
            if (const auto more = take(items.subspan(1), rest.substr(end + item.after.size()))) {
                storeText(item, rest.substr(0, end));
                return more;
            }
        }
        return std::nullopt;
    }

    std::string_view m_body;
    std::uint32_t m_cellBytes;
    char* m_cells;
    int m_triesLeft = 2 * tracepoints::maxFields;
};

TextFormat::TextFormat(std::uint32_t id, const std::string& name, std::string_view firstBody)
    : m_format{.id = id,
               .name = name,
               .system = std::string(systemOf(name, firstBody)),
               .isBigEndian = std::endian::native == std::endian::big}
{
    for (const std::string_view description : knownLayouts(name))
        addKnownLayout(description);
    m_needsFields = !m_layouts.empty() && m_format.system != "syscalls";
    tracepoints::Record record;
    if (std::string buffer; !fits(firstBody, record, buffer))
        addLayoutOfPairs(firstBody);
    addItem(m_unparsed, "text", Notation::Text);
}

void TextFormat::addItem(Layout& layout, std::string_view name, Notation notation)
{
    tracepoints::FormatField field = fieldInNotation(std::string(name), notation);
    std::vector<tracepoints::FormatField>& fields = m_format.fields;
    const auto isSame = [&](const auto& other) { return other.name == name && other.kind == field.kind; };
    const auto position = std::size_t(std::ranges::find_if(fields, isSame) - fields.begin());
    if (position == fields.size()) {
        field.offset = std::exchange(m_cellBytes, m_cellBytes + field.size);
        fields.push_back(std::move(field));
    }
    layout.items.push_back({notation, position, fields[position].offset});
    layout.missingFields &= ~(std::uint64_t{1} << position);
}

void TextFormat::addKnownLayout(std::string_view description)
{
    Layout layout;
    const auto takeUntil = [&](char end) { return takeWhile(description, [=](char each) { return each != end; }); };
    for (layout.end() = takeUntil('%'); takeText(description, "%"); layout.end() = takeUntil('%')) {
        const std::string name(takeText(description, "{") ? takeUntil('}') : lastKeyIn(layout.end()));
        takeText(description, "}");
        addItem(layout, name, static_cast<Notation>(description.front()));
        description.remove_prefix(1);
    }
    m_layouts.push_back(std::move(layout));
}

void TextFormat::addLayoutOfPairs(std::string_view body)
{
    const bool isSyscall = m_format.system == "syscalls" && body.find(": ") != std::string_view::npos;
    const std::string_view separator = isSyscall ? ": " : "=";
    std::size_t next = nextValueIn(body, separator);
    if (next == std::string_view::npos || lastKeyIn(body.substr(0, next)).size() + separator.size() != next)
        return;
    Layout layout{std::string(body.substr(0, next))};
    std::vector<std::string> keys{"text"};
    while (next != std::string_view::npos) {
        const std::string key(lastKeyIn(layout.end()));
        if (std::ranges::count(keys, key) > 0 || m_format.fields.size() + 1 == tracepoints::maxFields)
            return;
        keys.push_back(key);
        body.remove_prefix(next);
        next = nextValueIn(body, separator);
        const std::string_view upToNext = body.substr(0, next);
        const std::size_t keyBytes =
            next == std::string_view::npos ? 0 : lastKeyIn(upToNext).size() + separator.size() + 1;
        // The value itself is a pair.
        if (keyBytes > upToNext.size())
            return;
        std::string_view value = upToNext.substr(0, upToNext.size() - keyBytes);
        const Notation notation = takeNotation(key, value, isSyscall);
        addItem(layout, key, notation);
        layout.end() = upToNext.substr(upToNext.size() - keyBytes - (notation == Notation::Text ? 0 : value.size()));
    }
    m_layouts.push_back(std::move(layout));
}

bool TextFormat::fits(std::string_view body, tracepoints::Record& record, std::string& buffer) const
{
    buffer.resize(std::max(buffer.size(), m_cellBytes + body.size()));
    body.copy(buffer.data() + m_cellBytes, body.size());
    record.format = &m_format;
    record.payload = {buffer.data(), m_cellBytes + body.size()};
    record.missingFields = ~std::uint64_t{0};
    std::optional<std::string_view> more;
    for (auto layout = m_layouts.begin(); layout != m_layouts.end() && !more; ++layout) {
        if (std::string_view rest = body; takeText(rest, layout->start))
            more = Match(body, m_cellBytes, buffer.data()).take(layout->items, rest);
        record.missingFields = more ? layout->missingFields : record.missingFields;
    }
    std::string_view unparsed = more.value_or(body);
    takeSpaces(unparsed);
    if (!unparsed.empty() && !m_unparsed.items.empty()) {
        Match(body, m_cellBytes, buffer.data()).storeText(m_unparsed.items.front(), unparsed);
        record.missingFields &= m_unparsed.missingFields;
    }
    return more.has_value();
}

bool TextFormat::read(std::string_view body, tracepoints::Record& record, std::string& buffer) const
{
    return fits(body, record, buffer) || !m_needsFields;
}

} // namespace stallview::ftrace
