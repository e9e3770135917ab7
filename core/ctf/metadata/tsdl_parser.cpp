#include "core/ctf/metadata/tsdl_parser.h"

#include "core/ctf/metadata/tsdl_lexer.h"

#include <QScopedValueRollback>

#include <unordered_map>

namespace stallview::ctf {
namespace {

/// The right side of `key = value;` or `key := type;`.
struct TsdlValue {
    std::string text;
    std::int64_t number = 0;
    TypePtr type;

    bool isTrue() const { return number != 0 || text == "true" || text == "TRUE"; }
    bool isBigEndian() const { return text == "be" || text == "network"; }
    unsigned small() const { return static_cast<unsigned>(std::clamp<std::int64_t>(number, 0, 1 << 30)); }
};

unsigned baseNamed(const TsdlValue& value)
{
    if (value.number == 2 || value.number == 8 || value.number == 16)
        return value.small();
    const char first = value.text.empty() ? 'd' : value.text[0];
    return std::string_view("hxXp").find(first) != std::string_view::npos ? 16
           : first == 'o'                                                 ? 8
           : first == 'b'                                                 ? 2
                                                                          : 10;
}

class TsdlParser {
public:
    explicit TsdlParser(std::string_view text) : m_in(text) {}

    Metadata parse()
    {
        try {
            while (m_in.kind() != TsdlLexer::Kind::End)
                statement();
        } catch (const MetadataFault&) {
            if (!m_in.isAtLastToken() || m_metadata.events.empty())
                throw;
            m_metadata.isCut = true;
        }
        return std::move(m_metadata);
    }

private:
    using Kind = FieldType::Kind;

    void statement()
    {
        if (m_in.accept("event"))
            eventBlock();
        else if (m_in.accept("stream"))
            streamBlock();
        else if (m_in.accept("trace"))
            traceBlock();
        else if (m_in.accept("clock"))
            clockBlock();
        else if (m_in.accept("env"))
            block([&](const std::string& key, const TsdlValue& value) {
                m_metadata.environment[key] = QString::fromStdString(value.text);
            });
        else if (m_in.accept("callsite"))
            block([](const std::string&, const TsdlValue&) {});
        else if (!alias())
            type();
        m_in.expect(";");
    }

    template <class Take>
    void block(Take take)
    {
        m_in.expect("{");
        for (; !m_in.accept("}"); m_in.expect(";")) {
            if (alias())
                continue;
            const std::string key = m_in.takeText();
            TsdlValue value;
            if (m_in.accept(":=")) {
                value.type = type();
            } else {
                m_in.expect("=");
                const bool isText = m_in.kind() == TsdlLexer::Kind::Word || m_in.kind() == TsdlLexer::Kind::String;
                value.number = isText ? 0 : m_in.takeNumber();
                value.text = isText ? m_in.takeText() : std::to_string(value.number);
            }
            take(key, value);
        }
    }

    void traceBlock()
    {
        block([&](const std::string& key, const TsdlValue& value) {
            if (key == "byte_order")
                m_metadata.isBigEndian = value.isBigEndian();
            else if (key == "uuid")
                m_metadata.uuid = QUuid::fromString(QString::fromStdString(value.text));
            else if (key == "packet.header")
                m_metadata.packetHeader = value.type;
        });
    }

    void clockBlock()
    {
        if (std::exchange(m_hasClock, true))
            m_in.fail("there is more than one clock");
        block([&](const std::string& key, const TsdlValue& value) {
            if (key == "freq")
                m_metadata.clock.frequency = value.number;
            else if (key == "offset_s")
                m_metadata.clock.offsetSeconds = value.number;
            else if (key == "offset")
                m_metadata.clock.offsetCycles = value.number;
            else if (key == "uuid")
                m_metadata.clockUuid = QUuid::fromString(QString::fromStdString(value.text));
        });
    }

    void streamBlock()
    {
        std::uint64_t id = 0;
        StreamClass stream;
        block([&](const std::string& key, const TsdlValue& value) {
            if (key == "id")
                id = value.number;
            else if (key == "packet.context")
                stream.packetContext = value.type;
            else if (key == "event.header")
                stream.eventHeader = value.type;
            else if (key == "event.context")
                stream.eventContext = value.type;
        });
        m_metadata.streams[id] = stream;
    }

    void eventBlock()
    {
        EventClass event{.streamClass = m_metadata.streams.empty() ? 0 : m_metadata.streams.begin()->first};
        block([&](const std::string& key, const TsdlValue& value) {
            if (key == "name")
                event.name = value.text;
            else if (key == "id")
                event.id = value.number;
            else if (key == "stream_id")
                event.streamClass = value.number;
            else if (key == "context")
                event.context = value.type;
            else if (key == "fields")
                event.payload = value.type;
        });
        m_metadata.events.push_back(std::move(event));
    }

    bool alias()
    {
        const bool isTypedef = m_in.accept("typedef");
        if (!isTypedef && !m_in.accept("typealias"))
            return false;
        const TypePtr target = type();
        if (isTypedef) {
            const Member member = declarator(target);
            m_named[member.name] = member.type;
            return true;
        }
        m_in.expect(":=");
        std::string name(m_in.takeWord());
        while (m_in.kind() == TsdlLexer::Kind::Word)
            name.append(" ").append(m_in.takeWord());
        m_named[name] = target;
        return true;
    }

    TypePtr type()
    {
        const QScopedValueRollback deeper(m_depth, m_depth + 1);
        if (m_depth > maxTypeDepth)
            m_in.fail("types are nested more than 32 deep");
        m_in.accept("const");
        if (m_in.accept("integer"))
            return number(Kind::Integer);
        if (m_in.accept("floating_point"))
            return number(Kind::Float);
        if (m_in.accept("struct"))
            return compound(Kind::Struct, "struct ");
        if (m_in.accept("variant"))
            return compound(Kind::Variant, "variant ");
        if (m_in.accept("enum"))
            return enumeration();
        if (m_in.accept("string")) {
            if (m_in.token() == "{")
                block([](const std::string&, const TsdlValue&) {});
            return finishType({.kind = Kind::String});
        }
        // A name such as "unsigned long" has several words, and a field's name follows with nothing between.
        std::string name(m_in.takeWord());
        while (isWordOfCTypeName(m_in.token()) && name.size() < 64)
            name.append(" ").append(m_in.takeWord());
        return named(name);
    }

    static bool isWordOfCTypeName(std::string_view word)
    {
        return word == "long" || word == "int" || word == "short" || word == "char" || word == "double" ||
               word == "signed" || word == "unsigned";
    }

    TypePtr named(const std::string& name)
    {
        const auto found = m_named.find(name);
        if (found == m_named.end())
            m_in.fail("\"" + name.substr(0, 40) + "\" is not a known type or keyword");
        return found->second;
    }

    TypePtr number(Kind kind)
    {
        FieldType result{.kind = kind, .alignment = 0};
        block([&](const std::string& key, const TsdlValue& value) {
            if (key == "size" || key == "exp_dig" || key == "mant_dig")
                result.bits += value.small();
            else if (key == "align")
                result.alignment = value.small();
            else if (key == "signed")
                result.isSigned = value.isTrue();
            else if (key == "encoding")
                result.isCharacter = value.text != "none";
            else if (key == "base")
                result.base = baseNamed(value);
            else if (key == "map")
                result.isTimestamp = true;
            else if (key == "byte_order" && value.text != "native")
                result.isBigEndian = value.isBigEndian();
        });
        if (result.alignment == 0)
            result.alignment = result.bits % 8 == 0 ? 8 : 1;
        return finishType(std::move(result));
    }

    std::string optionalName(const char* prefix)
    {
        return m_in.kind() == TsdlLexer::Kind::Word ? prefix + std::string(m_in.takeWord()) : std::string();
    }

    TypePtr declared(const std::string& name, FieldType definition)
    {
        TypePtr result = finishType(std::move(definition));
        if (!name.empty())
            m_named[name] = result;
        return result;
    }

    TypePtr compound(Kind kind, const char* prefix)
    {
        const std::string name = optionalName(prefix);
        FieldType result{.kind = kind};
        if (kind == Kind::Variant && m_in.accept("<")) {
            result.reference = path();
            m_in.expect(">");
        }
        if (!m_in.accept("{")) {
            if (result.reference.empty())
                return named(name);
            result.members = named(name)->members;
            charge(result.members.size());
            return finishType(std::move(result));
        }
        for (; !m_in.accept("}"); m_in.expect(";")) {
            if (alias())
                continue;
            const TypePtr memberType = type();
            while (m_in.token() != ";") {
                result.members.push_back(declarator(memberType));
                m_in.accept(",");
            }
        }
        if (kind == Kind::Struct && m_in.accept("align")) {
            m_in.expect("(");
            result.alignment = TsdlValue{.number = m_in.takeNumber()}.small();
            m_in.expect(")");
        }
        return declared(name, std::move(result));
    }

    TypePtr enumeration()
    {
        const std::string name = optionalName("enum ");
        const bool hasContainer = m_in.accept(":");
        if (!hasContainer && m_in.token() != "{")
            return named(name);
        FieldType result = *(hasContainer ? type() : named("int"));
        if (result.kind != Kind::Integer || !result.labels.empty())
            m_in.fail("an enumeration is not of integers");
        m_in.expect("{");
        for (std::uint64_t next = 0; !m_in.accept("}"); m_in.accept(",")) {
            EnumRange range{m_in.takeText()};
            range.low = m_in.accept("=") ? m_in.takeNumber() : static_cast<std::int64_t>(next);
            range.high = m_in.accept("...") ? m_in.takeNumber() : range.low;
            next = static_cast<std::uint64_t>(range.high) + 1;
            result.labels.push_back(std::move(range));
        }
        return declared(name, std::move(result));
    }

    Member declarator(TypePtr memberType)
    {
        std::string name(m_in.takeWord());
        std::vector<FieldType> dimensions;
        for (; m_in.accept("["); m_in.expect("]")) {
            if (dimensions.size() > maxTypeDepth)
                m_in.fail("types are nested more than 32 deep");
            if (m_in.kind() == TsdlLexer::Kind::Number)
                dimensions.push_back({.kind = Kind::Array, .length = static_cast<std::uint64_t>(m_in.takeNumber())});
            else
                dimensions.push_back({.kind = Kind::Sequence, .reference = path()});
        }
        for (; !dimensions.empty(); dimensions.pop_back()) {
            dimensions.back().element = memberType;
            memberType = finishType(std::move(dimensions.back()));
        }
        return {std::move(name), std::move(memberType)};
    }

    std::string path()
    {
        if (m_in.kind() != TsdlLexer::Kind::Word)
            m_in.fail("expected a field's name");
        return m_in.takeText();
    }

    /// Copies are the one way for a short text to cost much memory.
    void charge(std::size_t copiedFields)
    {
        m_copiedFields += copiedFields;
        if (m_copiedFields > maxFieldsInType)
            m_in.fail("variants repeat more than a million fields");
    }

    TsdlLexer m_in;
    Metadata m_metadata;
    std::unordered_map<std::string, TypePtr> m_named;
    int m_depth = 0;
    std::size_t m_copiedFields = 0;
    bool m_hasClock = false;
};

} // namespace

Metadata parseTsdl(std::string_view text)
{
    return TsdlParser(text).parse();
}

} // namespace stallview::ctf
