#include "core/ctf/metadata/metadata.h"

#include "core/ctf/metadata/ctf2_parser.h"
#include "core/ctf/metadata/tsdl_parser.h"

#include <QDataStream>
#include <QStringDecoder>

#include <bit>
#include <limits>
#include <set>

namespace stallview::ctf {
namespace {

QByteArray withoutPacketHeaders(const QByteArray& content)
{
    constexpr quint32 magic = 0x75d11d57;
    constexpr qsizetype contentSizeAt = 24;
    constexpr qsizetype packetSizeAt = 28;
    constexpr qsizetype majorAt = 35;
    constexpr qsizetype headerSize = 37;
    constexpr qsizetype ctf2HeaderSize = 44;
    if (content.size() < headerSize)
        return content;
    const auto wordAt = [&](qsizetype at) {
        QDataStream in(content.sliced(at, sizeof magic));
        in.setByteOrder(content.startsWith("\x75\xd1") ? QDataStream::BigEndian : QDataStream::LittleEndian);
        quint32 word = 0;
        in >> word;
        return word;
    };
    if (wordAt(0) != magic)
        return content;

    QByteArray text;
    for (qsizetype at = 0; at + headerSize <= content.size(); at += wordAt(at + packetSizeAt) / 8) {
        const qsizetype header = content[at + majorAt] == 2 ? ctf2HeaderSize : headerSize;
        const qsizetype used = wordAt(at + contentSizeAt) / 8;
        if (wordAt(at) != magic || used < header || wordAt(at + packetSizeAt) / 8 < used)
            throw MetadataFault("the packet at byte " + std::to_string(at) + " has a bad header");
        text += content.mid(at + header, used - header);
    }
    return text;
}

void checkWhole(const Metadata& metadata)
{
    if (metadata.events.empty())
        throw MetadataFault("it declares no events");
    if (metadata.events.size() > maxEventClasses)
        throw MetadataFault("it declares more than 65,535 kinds of event");
    if (metadata.clock.frequency == 0)
        throw MetadataFault("its clock has no frequency");
    std::uint64_t fields = 0;
    const auto checkScope = [&](const TypePtr& scope) {
        if (scope && scope->kind != FieldType::Kind::Struct)
            throw MetadataFault("a header, context or payload is not a structure");
        fields += scope ? scope->fieldCount : 0;
        if (fields > maxFieldsInMetadata)
            throw MetadataFault("it declares more than 8 million fields");
    };
    checkScope(metadata.packetHeader);
    for (const auto& [id, stream] : metadata.streams) {
        for (const TypePtr& scope : {stream.packetContext, stream.eventHeader, stream.eventContext})
            checkScope(scope);
    }
    std::set<std::pair<std::uint64_t, std::uint64_t>> ids;
    for (const EventClass& event : metadata.events) {
        if (!metadata.streams.contains(event.streamClass))
            throw MetadataFault("event " + event.name + " belongs to a stream that is not declared");
        if (event.id > maxFieldsInType || !ids.emplace(event.streamClass, event.id).second)
            throw MetadataFault("event " + event.name + " has a bad id");
        checkScope(event.context);
        checkScope(event.payload);
    }
}

void addUpMembers(FieldType& type)
{
    const bool isStruct = type.kind == FieldType::Kind::Struct;
    type.packedBits = isStruct ? std::optional<std::uint64_t>(0) : std::nullopt;
    for (const Member& member : type.members) {
        type.depth = std::max(type.depth, member.type->depth + 1);
        type.fieldCount += member.type->fieldCount;
        if (isStruct)
            type.alignment = std::max(type.alignment, member.type->alignment);
        if (type.packedBits && member.type->packedBits && *type.packedBits % member.type->alignment == 0)
            *type.packedBits += *member.type->packedBits;
        else
            type.packedBits.reset();
    }
}

void addUpElements(FieldType& type)
{
    const FieldType& element = *type.element;
    type.depth = element.depth + 1;
    type.alignment = element.alignment;
    type.fieldCount = 1 + element.fieldCount * std::clamp<std::uint64_t>(type.length, 1, maxFieldsInType);
    type.packedBits.reset();
    if (type.kind == FieldType::Kind::Array && element.packedBits && *element.packedBits % element.alignment == 0)
        type.packedBits = *element.packedBits * type.length;
}

bool holdsTimestamp(const TypePtr& type)
{
    return type && std::ranges::any_of(type->members, [](const Member& member) {
               const std::string_view name = member.plainName();
               return member.type->isTimestamp || name == "timestamp" || name == "timestamp_begin" ||
                      holdsTimestamp(member.type);
           });
}

} // namespace

TypePtr finishType(FieldType type)
{
    using Kind = FieldType::Kind;
    type.depth = 1;
    type.fieldCount = 1;
    if (type.kind == Kind::Integer || type.kind == Kind::Float) {
        if (type.kind == Kind::Integer ? type.bits < 1 || type.bits > 64 : type.bits != 32 && type.bits != 64)
            throw MetadataFault("a number has " + std::to_string(type.bits) + " bits");
        type.packedBits = type.bits;
    } else if (type.kind == Kind::String) {
        type.alignment = 8;
    } else if (type.element) {
        addUpElements(type);
    } else {
        addUpMembers(type);
    }
    if (!std::has_single_bit(type.alignment) || type.alignment > 1U << 16)
        throw MetadataFault("a field has an alignment of " + std::to_string(type.alignment));
    if (type.depth > maxTypeDepth)
        throw MetadataFault("types are nested more than 32 deep");
    if (type.fieldCount > maxFieldsInType)
        throw MetadataFault("a type has more than a million fields");
    return std::make_shared<const FieldType>(std::move(type));
}

std::uint64_t Clock::cyclesAt(Time time) const
{
    std::uint64_t low = 0;
    for (std::uint64_t high = std::numeric_limits<std::uint64_t>::max(); low < high;) {
        const std::uint64_t middle = low + (high - low) / 2;
        if (nsOf(middle) < 0 || timeOf(middle).value_or(Time::max()) < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

QString Metadata::env(const std::string& key) const
{
    const auto found = environment.find(key);
    return found == environment.end() ? QString() : found->second;
}

bool Metadata::hasTimestamps() const
{
    return std::ranges::any_of(streams, [](const auto& entry) {
        return holdsTimestamp(entry.second.eventHeader) || holdsTimestamp(entry.second.packetContext);
    });
}

bool Metadata::countsLostEvents() const
{
    return !isPerf() && std::ranges::all_of(streams, [](const auto& entry) {
        const TypePtr& context = entry.second.packetContext;
        return context && std::ranges::count(context->members, "events_discarded", &Member::plainName) > 0;
    });
}

QByteArray plainTextOf(const QByteArray& content)
{
    const QByteArray bytes = withoutPacketHeaders(content);
    QStringDecoder decoder(QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8));
    return QString(decoder(bytes)).toUtf8().trimmed();
}

Result<Metadata> parseMetadata(const QByteArray& content)
{
    try {
        if (content.size() > maxMetadataBytes)
            throw MetadataFault("it is larger than 64 MiB");
        const QByteArray text = plainTextOf(content);
        if (text.isEmpty())
            throw MetadataFault("it is empty");
        Metadata metadata =
            text.startsWith(ctf2Separator) ? parseCtf2(text) : parseTsdl({text.data(), std::size_t(text.size())});
        checkWhole(metadata);
        return metadata;
    } catch (const MetadataFault& fault) {
        return Error{QString::fromUtf8(fault.what())};
    }
}

} // namespace stallview::ctf
