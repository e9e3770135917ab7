#include "core/jvm/jfr/chunk.h"

#include "core/jvm/limits.h"

#include <QtEndian>

#include <bitset>
#include <cstring>

namespace stallview::jvm {
namespace {

void skipJfrValue(JfrCursor& in, const JfrType& type, int depth);

[[gnu::always_inline]] inline void skipJfrField(JfrCursor& in, const JfrField& field, int depth)
{
    for (std::size_t left = field.isArray ? in.count() : 1; left > 0 && !in.failed(); --left) {
        if (field.isVarint())
            in.varint();
        else
            skipJfrValue(in, *field.type, depth);
    }
}

void skipJfrValue(JfrCursor& in, const JfrType& type, int depth)
{
    switch (type.storage) {
    case JfrType::Storage::Byte:
        in.byte();
        break;
    case JfrType::Storage::Varint:
        in.varint();
        break;
    case JfrType::Storage::Float:
        in.take(sizeof(float));
        break;
    case JfrType::Storage::Double:
        in.take(sizeof(double));
        break;
    case JfrType::Storage::String:
        in.skipString();
        break;
    case JfrType::Storage::Fields:
        // A nested value of no bytes would let a small file ask for endless work.
        if (depth > jvm_limits::jfrNesting || (depth > 0 && type.fields.empty()))
            in.fail();
        for (auto field = type.fields.begin(); field != type.fields.end() && !in.failed(); ++field)
            skipJfrField(in, *field, depth + 1);
        break;
    }
}

/// Skips a checkpoint's time and duration, and returns the distance back to the one before.
std::uint64_t checkpointDistance(JfrCursor& in)
{
    in.varint();
    in.varint();
    return ~in.varint() + 1;
}

} // namespace

QString JfrCursor::stringBody(std::uint8_t tag)
{
    if (tag == jfrUtf8Tag || tag == jfrLatin1Tag) {
        const FileBytes bytes = take(count());
        const QByteArrayView view(bytes.data(), static_cast<qsizetype>(std::min(bytes.size(), jvm_limits::textLength)));
        return tag == jfrUtf8Tag ? QString::fromUtf8(view) : QString::fromLatin1(view);
    }
    QString text;
    if (tag == jfrUtf16Tag) {
        for (std::size_t left = count(); left > 0; --left) {
            const QChar unit(static_cast<char16_t>(varint()));
            if (static_cast<std::size_t>(text.size()) < jvm_limits::textLength)
                text.append(unit);
        }
    } else if (tag >= jfrPooledStringTag) {
        fail();
    }
    return text;
}

void JfrCursor::skipString()
{
    const std::uint8_t tag = byte();
    if (tag == jfrUtf8Tag || tag == jfrLatin1Tag) {
        take(count());
    } else if (tag == jfrUtf16Tag || tag == jfrPooledStringTag) {
        for (std::size_t left = tag == jfrUtf16Tag ? count() : 1; left > 0; --left)
            varint();
    } else if (tag > jfrLatin1Tag) {
        fail();
    }
}

std::optional<JfrHeader> JfrHeader::parse(FileBytes bytes)
{
    if (bytes.size() < size || std::memcmp(bytes.data(), magic.data(), magic.size()) != 0)
        return std::nullopt;
    const auto number = [&](std::size_t index) { return qFromBigEndian<qint64>(bytes.data() + 8 + 8 * index); };
    const JfrHeader header{static_cast<std::uint64_t>(number(0)),
                           static_cast<std::uint64_t>(number(1)),
                           static_cast<std::uint64_t>(number(2)),
                           timeFromNs(number(3)),
                           Duration(number(4)),
                           number(5),
                           number(6),
                           bytes[64] == std::byte{0}};
    const bool plausible =
        header.start > Time() && header.start.time_since_epoch() < jvm_limits::latestTime && header.duration >= 0ns &&
        header.duration <= jvm_limits::latestTime - header.start.time_since_epoch() && header.ticksPerSecond >= 1'000 &&
        header.startTicks >= 0 && header.startTicks / header.ticksPerSecond < jvm_limits::latestTime / 1s;
    return plausible ? std::optional(header) : std::nullopt;
}

std::int64_t JfrObject::integerAt(std::size_t index) const
{
    JfrCursor in(fields[index]);
    return static_cast<std::int64_t>(type->fields[index].isVarint() ? in.varint() : in.byte());
}

/// Calls `visit(typeId, body)` until it returns false. Returns the offset at which it ended.
template <class Visit>
std::size_t JfrChunk::forEachRecord(std::size_t offset, Visit visit) const
{
    while (offset < m_bytes.size()) {
        const FileBytes rest = m_bytes.subspan(offset);
        JfrCursor in(rest);
        const std::uint64_t size = in.varint();
        const std::uint64_t typeId = in.varint();
        const std::size_t head = rest.size() - in.remaining();
        if (in.failed() || size < head || size > rest.size() || !visit(typeId, rest.subspan(head, size - head)))
            break;
        offset += size;
    }
    return offset;
}

JfrChunk::JfrChunk(FileBytes bytes, const JfrHeader& header, std::shared_ptr<const JfrTypes> earlierTypes)
    : m_bytes(bytes), m_header(header), m_budget(bytes.size() * budgetPerByte)
{
    const auto takeMetadata = [&](std::uint64_t typeId, FileBytes body) {
        if (typeId == jfrMetadataId) {
            if (auto types = parseJfrMetadata(body))
                m_types = std::move(types);
        }
        return true;
    };
    if (header.metadata >= JfrHeader::size)
        forEachRecord(header.metadata,
                      [&](std::uint64_t typeId, FileBytes body) { return !takeMetadata(typeId, body); });
    // Since JDK 14 a chunk also has metadata near its start, which a cut leaves.
    if (!m_types)
        forEachRecord(JfrHeader::size, takeMetadata);
    if (!m_types)
        m_types = std::move(earlierTypes);
}

std::vector<std::size_t> JfrChunk::checkpointChain() const
{
    std::vector<std::size_t> offsets;
    for (std::uint64_t offset = m_header.lastCheckpoint, distance = 1; offset >= JfrHeader::size && distance > 0;
         offset -= std::min(offset, distance)) {
        distance = 0;
        forEachRecord(offset, [&](std::uint64_t typeId, FileBytes body) {
            if (typeId == jfrCheckpointId) {
                offsets.push_back(offset);
                JfrCursor in(body);
                distance = checkpointDistance(in);
            }
            return false;
        });
    }
    std::reverse(offsets.begin(), offsets.end());
    return offsets;
}

std::vector<JfrRecord> JfrChunk::scan(const std::vector<const JfrType*>& wanted, std::size_t expected)
{
    // Most records are of a few unwanted types, which this filter passes over without a search.
    std::bitset<4096> skippable;
    for (const auto& entry : *m_types) {
        if (entry.first < skippable.size() && entry.first != jfrCheckpointId)
            skippable.set(entry.first);
    }
    std::unordered_map<std::uint64_t, const JfrType*> wantedById;
    std::vector<const JfrType*> wantedByLowId(skippable.size());
    for (const JfrType* type : wanted) {
        if (type->id < skippable.size()) {
            skippable.reset(type->id);
            wantedByLowId[type->id] = type;
        } else {
            wantedById[type->id] = type;
        }
    }
    const auto wantedType = [&](std::uint64_t id) -> const JfrType* {
        if (id < wantedByLowId.size())
            return wantedByLowId[id];
        const auto found = wantedById.find(id);
        return found == wantedById.end() ? nullptr : found->second;
    };

    std::vector<JfrRecord> records;
    records.reserve(expected);
    const auto visit = [&](std::uint64_t typeId, FileBytes body) {
        if (typeId == jfrMetadataId || (typeId < skippable.size() && skippable[typeId]))
            return true;
        const JfrRecord record{wantedType(typeId), body};
        if (typeId == jfrCheckpointId)
            loadPools(body);
        else if (!record.type)
            return m_types->contains(typeId);
        else
            records.push_back(record);
        return true;
    };
    std::size_t reached = forEachRecord(JfrHeader::size, visit);
    if (reached < m_bytes.size()) {
        // Records have no marker, so after a bad one only a checkpoint is a known place to go on from.
        m_damaged = true;
        for (const std::size_t checkpoint : checkpointChain()) {
            if (checkpoint > reached)
                reached = forEachRecord(checkpoint, visit);
        }
    }
    return records;
}

void JfrChunk::loadPools(FileBytes checkpoint)
{
    JfrCursor in(checkpoint);
    checkpointDistance(in);
    in.byte();
    for (std::size_t pools = in.count(); pools > 0 && !in.failed(); --pools) {
        const auto found = m_types->find(in.varint());
        if (found == m_types->end()) {
            in.fail();
            break;
        }
        const JfrType& type = found->second;
        auto* pool = !m_keepsStacks && type.name == "jdk.types.StackTrace" ? nullptr : &m_pools[&type];
        for (std::size_t left = in.count(); left > 0 && !in.failed(); --left) {
            const std::uint64_t key = in.varint();
            const FileBytes value = in.rest();
            skipJfrValue(in, type, 0);
            if (pool && !in.failed())
                (*pool)[key] = value.first(value.size() - in.remaining());
            else if (!in.failed())
                m_passedStacks.emplace_back(key, value.first(value.size() - in.remaining()));
        }
        m_stackType = pool ? m_stackType : &type;
    }
    m_damaged |= in.failed();
}

void JfrChunk::recallStacks(const std::function<bool(std::uint64_t)>& isWanted)
{
    for (const auto& stack : std::exchange(m_passedStacks, {})) {
        if (isWanted(stack.first))
            m_pools[m_stackType][stack.first] = stack.second;
    }
}

void JfrChunk::locate(const JfrRecord& record, JfrObject& object)
{
    object.type = nullptr;
    object.fields.clear();
    JfrCursor in(record.body);
    if (record.body.size() > m_budget)
        in.fail();
    else
        m_budget -= record.body.size();
    for (auto field = record.type->fields.begin(); field != record.type->fields.end() && !in.failed(); ++field) {
        const FileBytes value = in.rest();
        skipJfrField(in, *field, 1);
        object.fields.push_back(value.first(value.size() - in.remaining()));
    }
    m_damaged |= in.failed();
    if (!in.failed())
        object.type = record.type;
}

FileBytes JfrChunk::valueOf(const JfrField& field, FileBytes stored) const
{
    if (!field.isKey)
        return stored;
    const auto pool = m_pools.find(field.type);
    if (pool == m_pools.end())
        return {};
    return pool->second.value(JfrCursor(stored).varint());
}

JfrObject JfrChunk::object(const JfrObject& owner, std::string_view field)
{
    JfrObject found;
    if (const std::optional<std::size_t> index = owner.find(field)) {
        const JfrField& declared = owner.type->fields[*index];
        if (const FileBytes value = valueOf(declared, owner.fields[*index]); !value.empty())
            locate({declared.type, value}, found);
    }
    return found;
}

std::vector<JfrRecord> JfrChunk::elements(const JfrObject& owner, std::string_view field)
{
    std::vector<JfrRecord> found;
    for (std::size_t index = 0; owner.type && index < owner.fields.size() && found.empty(); ++index) {
        const JfrField& declared = owner.type->fields[index];
        if (declared.name != field || !declared.isArray || declared.isKey)
            continue;
        JfrCursor in(owner.fields[index]);
        for (std::size_t left = in.count(); left > 0 && !in.failed(); --left) {
            const FileBytes value = in.rest();
            skipJfrValue(in, *declared.type, 1);
            found.push_back({declared.type, value.first(value.size() - in.remaining())});
        }
    }
    return found;
}

QString JfrChunk::text(const JfrObject& owner, std::string_view field)
{
    const std::optional<std::size_t> index = owner.find(field);
    if (!index)
        return {};
    const JfrField& declared = owner.type->fields[*index];
    return textOf(*declared.type, valueOf(declared, owner.fields[*index]), 0);
}

QString JfrChunk::textOf(const JfrType& type, FileBytes value, int depth)
{
    if (value.empty() || depth > jvm_limits::jfrNesting)
        return {};
    if (type.storage == JfrType::Storage::String) {
        JfrCursor in(value.first(std::min(value.size(), m_budget)));
        const std::uint8_t tag = in.byte();
        if (tag == jfrPooledStringTag)
            return textOf(type, valueOf({.type = &type, .isKey = true}, in.rest()), depth + 1);
        m_budget -= tag == jfrUtf16Tag ? in.remaining() : 0;
        return in.stringBody(tag);
    }
    if (type.fields.size() != 1 || type.fields[0].isArray)
        return {};
    return textOf(*type.fields[0].type, valueOf(type.fields[0], value), depth + 1);
}

} // namespace stallview::jvm
