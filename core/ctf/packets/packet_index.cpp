#include "core/ctf/packets/packet_index.h"

#include "core/kernel/event.h"

namespace stallview::ctf {
namespace {

constexpr std::uint64_t maxHeaderBits = 8 << 16;

QByteArray readAt(QIODevice& file, qint64 offset, qint64 size)
{
    return file.seek(offset) ? file.read(size) : QByteArray();
}

/// The offset of the next sound header, or else the file's size.
qint64 findPacket(QIODevice& file, const PacketFormat& format, qint64 from, qint64 fileSize)
{
    constexpr qint64 step = 1 << 18;
    constexpr qint64 longestSearch = 512 << 20;
    const qint64 until = std::min(fileSize, from + longestSearch);
    for (; from < until && !format.signature().isEmpty(); from += step) {
        const QByteArray bytes = readAt(file, from, step + format.headerBytes());
        for (qsizetype at = bytes.indexOf(format.signature()); at >= 0 && at < step;
             at = bytes.indexOf(format.signature(), at + 1)) {
            if (format.read(QByteArrayView(bytes).sliced(at), fileSize - from - at))
                return from + at;
        }
    }
    return fileSize;
}

void noteDamage(PacketIndex& index, qint64 offset, qint64 bytes)
{
    if (index.damagedBytes == 0 || offset < index.firstDamageAt)
        index.firstDamageAt = offset;
    index.damagedBytes += bytes;
}

/// A writer that is preempted while it closes a packet stamps the end late, when the next is already being filled.
bool followsLateEnd(const Packet& packet, const Packet& before)
{
    constexpr Duration longestPreemption = 100ms;
    return packet.time.begin > before.time.begin && packet.time.end > before.time.end &&
           before.time.end - packet.time.begin < longestPreemption;
}

/// Drops the packets whose header disagrees with their neighbours' about the CPU or the order of time.
void dropStrays(PacketIndex& index)
{
    const std::vector<Packet> all = std::exchange(index.packets, {});
    std::map<std::pair<std::uint64_t, std::optional<int>>, std::size_t> votes;
    for (const Packet& packet : all)
        ++votes[{packet.streamClass, packet.cpu}];
    const auto owner = std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;

    bool dropped = false;
    for (std::size_t i = 0; i < all.size(); ++i) {
        Packet packet = all[i];
        const Packet* next = i + 1 < all.size() ? &all[i + 1] : nullptr;
        const Time reached = index.packets.empty() ? allTime.begin : index.packets.back().time.end - timeTolerance;
        const bool runsAhead = next && next->time.begin >= reached && next->time.begin < packet.time.begin;
        const bool goesBack = packet.time.begin < reached && !followsLateEnd(packet, index.packets.back());
        if (std::pair(packet.streamClass, packet.cpu) != owner || goesBack || runsAhead) {
            noteDamage(index, packet.offset, packet.size);
            dropped = true;
            continue;
        }
        if (next)
            packet.endBefore(*next);
        packet.followsDamage |= std::exchange(dropped, false);
        index.packets.push_back(packet);
    }
    index.endsInDamage |= dropped;
}

} // namespace

std::uint64_t PacketFormat::Slot::read(QByteArrayView bytes) const
{
    std::uint64_t value = 0;
    for (qint64 i = 0; i < size; ++i)
        value = value << 8U | static_cast<std::uint8_t>(bytes[offset + (isBigEndian ? i : size - 1 - i)]);
    return value;
}

void PacketFormat::Slot::write(QByteArray& bytes, std::uint64_t value) const
{
    for (qint64 i = 0; i < size; ++i, value >>= 8U)
        bytes[offset + (isBigEndian ? size - 1 - i : i)] = static_cast<char>(value);
}

PacketFormat::Slots PacketFormat::locate(const TypePtr& scope, std::uint64_t& bitPosition, bool isBigEndian)
{
    Slots found;
    if (!scope)
        return found;
    const auto align = [&](unsigned alignment) { bitPosition += (alignment - bitPosition % alignment) % alignment; };
    align(scope->alignment);
    for (const Member& member : scope->members) {
        const FieldType& type = *member.type;
        if (!type.packedBits || bitPosition + type.alignment + *type.packedBits > maxHeaderBits)
            break;
        align(type.alignment);
        if (bitPosition % 8 == 0 && *type.packedBits % 8 == 0)
            found.emplace(member.plainName(), Slot{qint64(bitPosition / 8), qint64(*type.packedBits / 8),
                                                   type.isBigEndian.value_or(isBigEndian)});
        bitPosition += *type.packedBits;
    }
    return found;
}

PacketFormat::PacketFormat(const Metadata& metadata) : m_clock(metadata.clock)
{
    std::uint64_t headerBits = 0;
    Slots header = locate(metadata.packetHeader, headerBits, metadata.isBigEndian);
    m_streamClass = header["stream_id"];
    if (const Slot magic = header["magic"]; magic.size == 4 && magic.offset == 0) {
        m_signature.resize(4);
        magic.write(m_signature, 0xc1fc1fc1);
        if (header["uuid"].offset == 4 && header["uuid"].size == 16 && !metadata.uuid.isNull())
            m_signature += metadata.uuid.toRfc4122();
    }
    for (const auto& [id, stream] : metadata.streams) {
        std::uint64_t bits = headerBits;
        Slots at = locate(stream.packetContext, bits, metadata.isBigEndian);
        m_contexts[id] = {at["timestamp_begin"], at["timestamp_end"],    at["content_size"], at["packet_size"],
                          at["packet_seq_num"],  at["events_discarded"], at["cpu_id"],       qint64(bits + 7) / 8};
        m_headerBytes = std::max(m_headerBytes, m_contexts[id].bytes);
    }
}

std::optional<Packet> PacketFormat::read(QByteArrayView bytes, qint64 restOfFile) const
{
    if (!bytes.startsWith(m_signature) || bytes.size() < m_streamClass.offset + m_streamClass.size)
        return std::nullopt;
    const auto found = m_streamClass ? m_contexts.find(m_streamClass.read(bytes)) : m_contexts.begin();
    if (found == m_contexts.end() || bytes.size() < found->second.bytes)
        return std::nullopt;
    const Context& context = found->second;

    const std::uint64_t packetBits = context.packetBits ? context.packetBits.read(bytes) : restOfFile * 8;
    const std::uint64_t contentBits = context.contentBits ? context.contentBits.read(bytes) : packetBits;
    const std::optional<Time> begin = m_clock.timeOf(context.begin.read(bytes));
    const std::optional<Time> end =
        context.end.read(bytes) == 0 ? allTime.end : m_clock.timeOf(context.end.read(bytes));
    if (packetBits == 0 || packetBits % 8 != 0 || contentBits > packetBits ||
        contentBits / 8 + 1 < std::uint64_t(context.bytes) || packetBits / 8 < std::uint64_t(context.bytes) || !begin ||
        !end || *end < *begin || context.cpu.read(bytes) >= kernel::maxCpus)
        return std::nullopt;
    return Packet{.size = qint64(packetBits / 8),
                  .contentBits = contentBits,
                  .time = {*begin, *end},
                  .streamClass = found->first,
                  .sequence = context.sequence ? std::optional(context.sequence.read(bytes)) : std::nullopt,
                  .discardedSoFar = context.discarded.read(bytes),
                  .cpu = context.cpu ? std::optional(int(context.cpu.read(bytes))) : std::nullopt,
                  .isCut = contentBits > std::uint64_t(restOfFile) * 8};
}

void PacketFormat::shorten(QByteArray& header, const Packet& packet) const
{
    const Context& context = m_contexts.at(packet.streamClass);
    if (header.size() < context.bytes)
        return;
    const std::uint64_t bits = packet.size * 8;
    context.contentBits.write(header, std::min(bits, context.contentBits.read(header)));
    context.packetBits.write(header, bits);
}

bool PacketFormat::canSlice() const
{
    return std::ranges::all_of(m_contexts, [](const auto& entry) {
        return entry.second.begin.size == sizeof(std::uint64_t) && entry.second.contentBits && entry.second.packetBits;
    });
}

QByteArray PacketFormat::headerOfSlice(QIODevice& file, const Packet& packet, const PacketSlice& slice) const
{
    const Context& context = m_contexts.at(packet.streamClass);
    QByteArray header = readAt(file, packet.offset, context.bytes);
    if (header.size() != context.bytes || !header.startsWith(m_signature))
        return {};
    context.contentBits.write(header, slice.endBit + 8 * (context.bytes - slice.beginByte));
    context.packetBits.write(header, 8 * (slice.endByte() + context.bytes - slice.beginByte));
    context.begin.write(header, slice.beginCycles);
    context.end.write(header, slice.endCycles);
    return header;
}

void PacketFormat::renumber(QByteArray& header, const Packet& packet, PacketCounts counts) const
{
    const Context& context = m_contexts.at(packet.streamClass);
    context.sequence.write(header, counts.sequence);
    context.discarded.write(header, counts.discardedEvents);
}

PacketIndex indexPackets(QIODevice& file, const PacketFormat& format)
{
    PacketIndex index;
    const qint64 fileSize = file.size();
    bool followsDamage = false;
    for (qint64 at = 0; at < fileSize;) {
        const QByteArray header = readAt(file, at, std::max<qint64>(format.headerBytes(), 1));
        if (header.isEmpty() && at < file.size())
            index.readError = file.errorString();
        std::optional<Packet> packet = format.read(header, fileSize - at);
        if (packet) {
            packet->offset = at;
            packet->followsDamage = std::exchange(followsDamage, false);
            at += packet->size;
            index.packets.push_back(*packet);
            if (at <= fileSize)
                continue;
        }
        // The size that led here may be the wrong thing, so the search begins inside the packet before.
        Packet* last = index.packets.empty() ? nullptr : &index.packets.back();
        qint64 next = findPacket(file, format, last ? last->offset + 1 : 1, fileSize);
        if (last && next < at) {
            last->size = next - last->offset;
            last->isShort = true;
            const std::optional<Packet> claimed =
                format.read(readAt(file, last->offset, format.headerBytes()), last->size);
            last->isCut = !claimed || claimed->isCut;
        } else {
            next = std::max(next, at + 1);
            noteDamage(index, at, next - at);
            followsDamage = true;
        }
        at = next;
    }
    index.endsInDamage = followsDamage;
    if (!index.packets.empty())
        dropStrays(index);
    return index;
}

} // namespace stallview::ctf
