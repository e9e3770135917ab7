#include "core/tracepoints/record_writer.h"

#include "core/model/quoted.h"
#include "core/tracepoints/raw_syscalls.h"

#include <charconv>

namespace stallview::tracepoints {
namespace {

/// Writes `a=1, b="x"`, or the same as a JSON object.
class MemberList {
public:
    MemberList(std::string& out, bool isJson) : m_out(out), m_isJson(isJson) { out = isJson ? "{}" : ""; }

    template <class Write>
    void add(std::string_view name, Write write)
    {
        if (m_isJson)
            m_out.pop_back();
        if (!std::exchange(m_isEmpty, false))
            m_out += separator();
        m_isJson ? appendQuoted(m_out, name) : appendEscaped(m_out, name);
        m_out += m_isJson ? ':' : '=';
        write();
        if (m_isJson)
            m_out += '}';
    }

    void addText(std::string_view name, std::string_view text)
    {
        add(name, [&] { appendQuoted(m_out, text); });
    }

    void addInteger(const FormatField& field, std::uint64_t bits)
    {
        add(field.name, [&] { appendInteger(field, bits); });
    }

    template <class Element>
    void addArray(const FormatField& field, std::size_t count, Element element)
    {
        add(field.name, [&] {
            m_out += '[';
            for (std::size_t i = 0; i < count; ++i) {
                m_out += i > 0 ? separator() : "";
                appendInteger(field, element(i));
            }
            m_out += ']';
        });
    }

private:
    const char* separator() const { return m_isJson ? "," : ", "; }

    void appendInteger(const FormatField& field, std::uint64_t bits)
    {
        std::array<char, 24> digits{};
        char* const begin = digits.data();
        char* const end = begin + digits.size();
        if (field.isHexadecimal && !m_isJson)
            m_out.append("0x").append(
                begin, std::to_chars(begin, end, bits & ~std::uint64_t{0} >> (64 - 8 * field.width), 16).ptr);
        else
            m_out.append(
                begin,
                (field.isSigned ? std::to_chars(begin, end, std::int64_t(bits)) : std::to_chars(begin, end, bits)).ptr);
    }

    std::string& m_out;
    bool m_isJson;
    bool m_isEmpty = true;
};

std::string_view labelOf(const FormatField& field, std::uint64_t bits)
{
    const auto found = std::ranges::find(field.labels, std::int64_t(bits), &kernel::EventField::Label::low);
    return found == field.labels.end() ? std::string_view() : found->text;
}

void writeContext(const Record& record, MemberList context)
{
    if (record.pid != kernel::Event::absent)
        context.addInteger({.name = "pid", .isSigned = true}, record.pid);
    if (!record.kernelFunctions.empty()) {
        std::string functions(record.kernelFunctions.substr(0, record.kernelFunctions.size() - 1));
        std::ranges::replace(functions, '\n', ' ');
        context.addText("callstack_functions", functions);
    }
    for (const auto& [name, stack] :
         {std::pair("callstack_kernel", record.kernelStack), std::pair("callstack_user", record.userStack)}) {
        if (!stack.empty())
            context.addArray({.name = name, .isHexadecimal = true}, stack.size(),
                             [frames = stack](std::size_t i) { return frames[i]; });
    }
}

} // namespace

void writeFields(const Record& record, kernel::Architecture architecture, FieldStyle style, EventRecord& event)
{
    const Format& format = *record.format;
    const bool isJson = style == FieldStyle::Json;
    MemberList fields(event.fields, isJson);
    MemberList labels(event.labels, isJson);
    const auto addLabel = [&](const FormatField& field, std::string_view label) {
        if (!label.empty() && isJson) {
            labels.add(field.name, [&] {
                appendQuoted(event.labels += '[', label);
                event.labels += ']';
            });
        } else if (!label.empty()) {
            appendEscaped(event.fields += " (", label);
            event.fields += ')';
        }
    };
    const bool isRawCall = !record.isNarrow && (isRawSyscallEntry(format) || isRawSyscallExit(format));
    std::vector<FormatField> arguments;
    for (std::size_t i = 0; i < format.fields.size(); ++i) {
        const FormatField& field = format.fields[i];
        const std::optional<std::string_view> bytes = record.lacks(i) ? std::nullopt : record.bytes(field);
        if (!bytes)
            continue;
        if (field.kind == FormatField::Kind::Text) {
            fields.addText(field.name, record.text(field));
        } else if (field.kind == FormatField::Kind::Integer) {
            const std::uint64_t bits = record.integer(field).value_or(0);
            const std::string_view call =
                isRawCall && field.name == "id" ? kernel::syscallName(architecture, std::int64_t(bits)) : "";
            fields.addInteger(field, bits);
            addLabel(field, call.empty() ? labelOf(field, bits) : call);
            if (!call.empty())
                arguments = namedArguments(format, call);
        } else {
            for (const FormatField& argument : arguments)
                fields.addInteger(argument, record.integer(argument).value_or(0));
            fields.addArray(field, bytes->size() / field.width,
                            [&](std::size_t index) { return record.element(field, *bytes, index); });
        }
    }
    writeContext(record, {event.context, isJson});
}

} // namespace stallview::tracepoints
