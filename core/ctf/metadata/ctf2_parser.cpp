#include "core/ctf/metadata/ctf2_parser.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace stallview::ctf {
namespace {

/// The leading underscore, which readers drop, keeps the name apart from TSDL's keywords.
std::string tsdlName(const QJsonValue& name)
{
    std::string result = '_' + name.toString().toStdString();
    std::ranges::replace_if(
        result, [](char character) { return character < 0 || !QChar::isLetterOrNumber(character); }, '_');
    return result;
}

std::string referenceTo(const QJsonValue& location)
{
    // LTTng keeps a length or selector beside the field that needs it, where TSDL finds it by name.
    const QJsonArray path = location["path"].toArray();
    if (path.isEmpty())
        throw MetadataFault("a field location has no path");
    return tsdlName(path.last());
}

void addRanges(std::vector<EnumRange>& labels, const std::string& label, const QJsonValue& ranges)
{
    for (const QJsonValue range : ranges.toArray())
        labels.push_back({label, range[0].toInteger(), range[1].toInteger(-1)});
}

class Ctf2Parser {
public:
    Metadata parse(const QByteArray& text)
    {
        for (qsizetype begin = 0, number = 1; begin < text.size(); ++number) {
            const qsizetype found = text.indexOf('\x1e', begin + 1);
            const qsizetype end = found < 0 ? text.size() : found;
            QJsonParseError error;
            const QJsonDocument json = QJsonDocument::fromJson(text.sliced(begin + 1, end - begin - 1), &error);
            if (json.isObject())
                fragment(json.object());
            else if (found < 0 && !m_metadata.events.empty())
                m_metadata.isCut = true;
            else
                throw MetadataFault("fragment " + std::to_string(number) + ": " + error.errorString().toStdString());
            begin = end;
        }
        return std::move(m_metadata);
    }

private:
    using Kind = FieldType::Kind;

    void fragment(const QJsonValue& json)
    {
        const QString kind = json["type"].toString();
        if (kind == "event-record-class") {
            m_metadata.events.push_back({json["name"].toString().toStdString(), std::uint64_t(json["id"].toInteger()),
                                         std::uint64_t(json["data-stream-class-id"].toInteger()),
                                         scope(json["specific-context-field-class"]),
                                         scope(json["payload-field-class"])});
        } else if (kind == "data-stream-class") {
            m_metadata.streams[json["id"].toInteger()] = {scope(json["packet-context-field-class"]),
                                                          scope(json["event-record-header-field-class"]),
                                                          scope(json["event-record-common-context-field-class"])};
        } else if (kind == "field-class-alias") {
            m_aliases[json["name"].toString()] = type(json["field-class"]);
        } else if (kind == "clock-class") {
            const QJsonValue offset = json["offset-from-origin"];
            m_metadata.clock = {std::uint64_t(json["frequency"].toInteger()), offset["seconds"].toInteger(),
                                offset["cycles"].toInteger()};
            m_metadata.clockUuid = QUuid::fromString(json["uid"].toString());
        } else if (kind == "trace-class") {
            m_metadata.packetHeader = scope(json["packet-header-field-class"]);
            const QJsonObject environment = json["environment"].toObject();
            for (auto entry = environment.begin(); entry != environment.end(); ++entry)
                m_metadata.environment[entry.key().toStdString()] = entry.value().toVariant().toString();
        } else if (kind == "preamble") {
            QByteArray bytes;
            for (const QJsonValue byte : json["uuid"].toArray())
                bytes += static_cast<char>(byte.toInt());
            m_metadata.uuid = QUuid::fromRfc4122(bytes);
        }
    }

    TypePtr scope(const QJsonValue& json) { return json.isUndefined() ? nullptr : type(json); }

    /// QJsonDocument bounds the depth of this recursion.
    TypePtr type(const QJsonValue& json)
    {
        if (json.isString()) {
            const auto found = m_aliases.find(json.toString());
            if (found == m_aliases.end())
                throw MetadataFault("the alias " + json.toString().left(40).toStdString() + " is not declared");
            return found->second;
        }
        const QString kind = json["type"].toString();
        if (kind.startsWith("fixed-length-"))
            return number(json, kind);
        if (kind == "structure")
            return structure(json);
        if (kind == "variant")
            return variant(json);
        if (json["encoding"].toString("utf-8") != "utf-8")
            throw MetadataFault("strings in " + json["encoding"].toString().left(40).toStdString() + " are not read");
        if (kind == "null-terminated-string")
            return finishType({.kind = Kind::String});
        if (kind.startsWith("static-length-"))
            return finishType({.kind = Kind::Array,
                               .element = element(json, kind),
                               .length = std::uint64_t(json["length"].toInteger())});
        if (kind.startsWith("dynamic-length-"))
            return finishType({.kind = Kind::Sequence,
                               .element = element(json, kind),
                               .reference = referenceTo(json["length-field-location"])});
        throw MetadataFault("fields of class \"" + kind.left(40).toStdString() + "\" are not read");
    }

    TypePtr element(const QJsonValue& json, const QString& kind)
    {
        if (kind.endsWith("-array"))
            return type(json["element-field-class"]);
        return finishType({.alignment = 8, .bits = 8, .isCharacter = kind.endsWith("-string")});
    }

    TypePtr number(const QJsonValue& json, const QString& kind)
    {
        FieldType result{.kind = kind.endsWith("floating-point-number") ? Kind::Float : Kind::Integer,
                         .alignment = unsigned(json["alignment"].toInt(1)),
                         .bits = unsigned(json["length"].toInt()),
                         .isBigEndian = json["byte-order"] == "big-endian",
                         .isSigned = kind == "fixed-length-signed-integer",
                         .isTimestamp = json["roles"].toArray().contains("default-clock-timestamp"),
                         .base = unsigned(json["preferred-display-base"].toInt(10))};
        if (json["roles"].toArray().contains("packet-magic-number"))
            m_metadata.isBigEndian = result.isBigEndian == true;
        const QJsonObject mappings = json["mappings"].toObject();
        for (auto mapping = mappings.begin(); mapping != mappings.end(); ++mapping)
            addRanges(result.labels, mapping.key().toStdString(), mapping.value());
        return finishType(std::move(result));
    }

    TypePtr variant(const QJsonValue& json)
    {
        FieldType result{.kind = Kind::Variant, .reference = referenceTo(json["selector-field-location"])};
        for (const QJsonValue option : json["options"].toArray()) {
            const std::string name =
                option["name"].isString() ? tsdlName(option["name"]) : "_" + std::to_string(result.members.size());
            result.members.push_back({name, type(option["field-class"])});
            addRanges(result.labels, name, option["selector-field-ranges"]);
        }
        return finishType(std::move(result));
    }

    TypePtr structure(const QJsonValue& json)
    {
        FieldType result{.kind = Kind::Struct, .alignment = unsigned(json["minimum-alignment"].toInt(1))};
        std::map<std::string, std::size_t> positions;
        for (const QJsonValue member : json["member-classes"].toArray()) {
            const TypePtr memberType = type(member["field-class"]);
            // TSDL picks a variant's option by the label of its selector.
            if (const auto at = positions.find(memberType->reference);
                memberType->kind == Kind::Variant && at != positions.end()) {
                m_copiedLabels += memberType->labels.size();
                TypePtr& selector = result.members[at->second].type;
                if (selector->kind != Kind::Integer || m_copiedLabels > maxFieldsInType)
                    throw MetadataFault("a variant has a bad selector");
                FieldType labelled = *selector;
                labelled.labels = memberType->labels;
                selector = finishType(std::move(labelled));
            }
            result.members.push_back({tsdlName(member["name"]), memberType});
            positions[result.members.back().name] = result.members.size() - 1;
        }
        return finishType(std::move(result));
    }

    Metadata m_metadata;
    std::map<QString, TypePtr> m_aliases;
    std::size_t m_copiedLabels = 0;
};

} // namespace

Metadata parseCtf2(const QByteArray& text)
{
    return Ctf2Parser().parse(text);
}

} // namespace stallview::ctf
