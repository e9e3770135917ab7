#include "core/ctf/metadata/tsdl_writer.h"

#include <unordered_map>

namespace stallview::ctf {
namespace {

std::string quotedLabel(const std::string& text)
{
    std::string result = "\"";
    for (const char character : text) {
        if (character == '"' || character == '\\')
            result += '\\';
        result += static_cast<unsigned char>(character) < ' ' ? ' ' : character;
    }
    return result + '"';
}

bool namesItsStream(const TypePtr& header)
{
    return header && std::ranges::count(header->members, "stream_id", &Member::plainName) > 0;
}

/// Names each distinct type once, since the library's start-up time goes with the length of the text.
class TsdlWriter {
public:
    std::string write(const Metadata& metadata)
    {
        std::string head = "/* CTF 1.8 */\ntrace{major=1;minor=8;byte_order=";
        head += metadata.isBigEndian ? "be;" : "le;";
        head += scope("packet.header", framing(metadata.packetHeader)) + "};\n";
        std::string body;
        for (const auto& [id, stream] : metadata.streams) {
            // The library refuses an id that no packet can name.
            body += namesItsStream(metadata.packetHeader) ? "stream{id=" + std::to_string(id) + ';' : "stream{";
            body += scope("packet.context", framing(stream.packetContext));
            body += scope("event.header", stream.eventHeader ? header(stream.eventHeader, "") : nullptr);
            body += scope("event.context", stream.eventContext) + "};\n";
        }
        for (const EventClass& event : metadata.events) {
            body += "event{name=e;id=" + std::to_string(event.id) + ';';
            if (metadata.streams.size() > 1)
                body += "stream_id=" + std::to_string(event.streamClass) + ';';
            body += scope("context", event.context);
            body += scope("fields", event.payload) + "};\n";
        }
        const std::size_t signature = head.find('\n') + 1;
        return head.insert(signature, "clock{name=c;freq=1000000000;};\n" + m_aliases) + body;
    }

private:
    using Kind = FieldType::Kind;

    TypePtr timestamp(const FieldType& type)
    {
        TypePtr copy = finishType(type);
        m_timestamps.push_back(copy);
        return copy;
    }

    /// Hides all but what the library needs to find the events, by renaming the rest.
    TypePtr framing(const TypePtr& type)
    {
        if (!type)
            return nullptr;
        FieldType result = *type;
        for (Member& member : result.members) {
            const std::string_view name = member.plainName();
            if (name == "timestamp_begin")
                member.type = timestamp(*member.type);
            else if (name == "uuid" || name == "stream_instance_id" || name == "timestamp_end" ||
                     name == "events_discarded" || name == "packet_seq_num")
                member.name += "_hidden";
        }
        return finishType(std::move(result));
    }

    /// Marks the timestamps, and unwraps an option that holds nothing else: each level costs time per event.
    TypePtr header(const TypePtr& type, std::string_view name)
    {
        if (type->kind == Kind::Integer && (type->isTimestamp || name == "timestamp"))
            return timestamp(*type);
        FieldType result = *type;
        for (Member& member : result.members) {
            member.type = header(member.type, member.plainName());
            const std::vector<Member>& inner = member.type->members;
            if (type->kind == Kind::Variant && inner.size() == 1 && inner[0].plainName() == "timestamp" &&
                inner[0].type->alignment == member.type->alignment)
                member.type = TypePtr(inner[0].type);
        }
        return finishType(std::move(result));
    }

    std::string scope(const std::string& key, const TypePtr& type)
    {
        if (!type || (type->members.empty() && type->alignment <= 1))
            return {};
        return key + ":=" + nameOf(type) + ';';
    }

    std::string nameOf(const TypePtr& type)
    {
        if (const auto known = m_names.find(type); known != m_names.end())
            return known->second;
        std::string text = definition(type);
        // The library takes no alias of a variant, and drops a name's leading underscore at each use of an alias.
        if (type->kind == Kind::Variant || text.find(" _") != std::string::npos)
            return text;
        return m_names[type] = aliasFor(text);
    }

    std::string aliasFor(const std::string& text)
    {
        const auto [entry, isNew] = m_aliasByText.try_emplace(text, "T" + std::to_string(m_aliasByText.size()) + "_t");
        if (isNew)
            m_aliases += "typealias " + text + ":=" + entry->second + ";\n";
        return entry->second;
    }

    std::string definition(const TypePtr& type)
    {
        if (type->kind == Kind::String)
            return "string";
        if (type->kind == Kind::Integer || type->kind == Kind::Float)
            return number(type);
        std::string text = type->kind == Kind::Struct ? "struct{" : "variant<" + type->reference + ">{";
        for (const Member& member : type->members) {
            std::string dimensions;
            TypePtr inner = member.type;
            for (; inner->element; inner = inner->element)
                dimensions +=
                    '[' + (inner->kind == Kind::Array ? std::to_string(inner->length) : inner->reference) + ']';
            text += nameOf(inner) + ' ' + member.name + dimensions + ';';
        }
        return text + (type->kind == Kind::Struct ? "}align(" + std::to_string(type->alignment) + ')' : "}");
    }

    std::string number(const TypePtr& type)
    {
        std::string text = "align=" + std::to_string(type->alignment) + ';';
        if (type->isBigEndian.has_value())
            text += type->isBigEndian == true ? "byte_order=be;" : "byte_order=le;";
        if (type->kind == Kind::Float)
            return "floating_point{" + text +
                   (type->bits == 32 ? "exp_dig=8;mant_dig=24;}" : "exp_dig=11;mant_dig=53;}");

        text = "integer{size=" + std::to_string(type->bits) + ';' + text + "base=" + std::to_string(type->base) + ';';
        text += type->isSigned ? "signed=1;" : "";
        text += type->isCharacter ? "encoding=UTF8;" : "";
        text += std::ranges::find(m_timestamps, type) != m_timestamps.end() ? "map=clock.c.value;}" : "}";
        if (type->labels.empty())
            return text;
        const auto bound = [&](std::int64_t value) {
            return type->isSigned ? std::to_string(value) : std::to_string(static_cast<std::uint64_t>(value));
        };
        text = "enum:" + aliasFor(text) + '{';
        for (const EnumRange& range : type->labels)
            text += quotedLabel(range.label) + '=' + bound(range.low) + " ... " + bound(range.high) + ',';
        return text + '}';
    }

    std::string m_aliases;
    std::unordered_map<std::string, std::string> m_aliasByText;
    std::unordered_map<TypePtr, std::string> m_names;
    std::vector<TypePtr> m_timestamps;
};

} // namespace

std::string writeTsdl(const Metadata& metadata)
{
    return TsdlWriter().write(metadata);
}

} // namespace stallview::ctf
