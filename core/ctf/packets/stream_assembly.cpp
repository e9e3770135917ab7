#include "core/ctf/packets/stream_assembly.h"

#include <QRegularExpression>

namespace stallview::ctf {
namespace {

/// LTTng and perf call a file CHANNEL_CPU, or CHANNEL_CPU_PART. Empty for a name that does not fit its packets.
QString channelOf(const IndexedFile& indexed)
{
    const std::optional<int> cpu = indexed.index.packets.front().cpu;
    if (!cpu)
        return indexed.file.path;
    static const QRegularExpression pattern(R"(^(.*?)_(\d+)(?:_(\d+))?$)");
    const QRegularExpressionMatch parts = pattern.match(indexed.file.path.section('/', -1));
    if (parts.captured(2) == QString::number(*cpu))
        return parts.captured(1) + '_';
    return parts.captured(3) == QString::number(*cpu) ? parts.captured(1) + '_' + parts.captured(2) + '_' : QString();
}

void addFile(Stream& stream, IndexedFile indexed)
{
    const std::vector<Packet>& packets = indexed.index.packets;
    stream.streamClass = packets.front().streamClass;
    stream.cpu = packets.front().cpu;
    indexed.file.isIntact = indexed.index.damagedBytes == 0 && std::ranges::none_of(packets, &Packet::isShort);
    for (const Packet& packet : packets)
        stream.packets.push_back({packet, stream.files.size()});
    stream.packets.back().precedesDamage = indexed.index.endsInDamage;
    stream.files.push_back(std::move(indexed.file));
}

bool repeats(const StreamPacket& earlier, const StreamPacket& later)
{
    return earlier.time.begin == later.time.begin && earlier.sequence == later.sequence;
}

/// Of two packets of different files that overlap in time, the one to drop, if any.
const StreamPacket* loserOf(const StreamPacket& earlier, const StreamPacket& later)
{
    if (repeats(earlier, later))
        return later.size > earlier.size ? &earlier : &later;
    if (later.time.begin + timeTolerance >= earlier.time.end)
        return nullptr;
    // Files with fitting names come first.
    if (earlier.sequence == later.sequence)
        return earlier.file < later.file ? &later : &earlier;
    // Where they are numbered in a row, only the end of the first is wrong.
    if (later.sequence == earlier.sequence.value_or(0) + 1)
        return nullptr;
    return later.sequence < earlier.sequence ? &earlier : &later;
}

void dropOverlaps(Stream& stream, std::vector<Diagnostic>& problems)
{
    std::vector<StreamPacket> kept;
    std::map<std::size_t, int> clashesByFile;
    for (const StreamPacket& packet : stream.packets) {
        StreamPacket* last = kept.empty() || kept.back().file == packet.file ? nullptr : &kept.back();
        if (last && last->isOpen() && packet.time.begin > last->time.begin)
            last->endBefore(packet);
        const StreamPacket* loser = last ? loserOf(*last, packet) : nullptr;
        if (!loser) {
            kept.push_back(packet);
            continue;
        }
        stream.files[loser->file].isIntact = false;
        if (!repeats(*last, packet))
            ++clashesByFile[loser->file];
        if (loser == last)
            *last = packet;
    }
    for (const auto& [file, count] : clashesByFile)
        problems.push_back({Diagnostic::Kind::Skipped,
                            stream.files[file].path + ": packets skipped because they overlap those of another file: " +
                                QString::number(count) + '.'});
    stream.packets = std::move(kept);
}

void countLosses(Stream& stream)
{
    const StreamPacket* previous = nullptr;
    for (StreamPacket& packet : stream.packets) {
        // Where the stream's own first packet is missing, so is the count to start from.
        const std::uint64_t before = previous                           ? previous->discardedSoFar
                                     : packet.sequence.value_or(0) == 0 ? 0
                                                                        : packet.discardedSoFar;
        constexpr std::uint64_t absurd = std::uint64_t{1} << 48;
        packet.lostEvents = packet.discardedSoFar - before < absurd ? packet.discardedSoFar - before : 0;
        if (previous && previous->sequence && packet.sequence && *packet.sequence > *previous->sequence)
            packet.lostPacketsBefore = std::min(*packet.sequence - *previous->sequence - 1, absurd);
        previous = &packet;
    }
}

} // namespace

std::vector<Stream> assembleStreams(std::vector<IndexedFile> files, std::vector<Diagnostic>& problems)
{
    std::stable_partition(files.begin(), files.end(),
                          [](const IndexedFile& file) { return !channelOf(file).isEmpty(); });
    std::map<std::pair<std::optional<int>, std::uint64_t>, std::map<QString, Stream>> byHeader;
    for (IndexedFile& file : files) {
        const Packet first = file.index.packets.front();
        const QString channel = channelOf(file);
        std::map<QString, Stream>& channels = byHeader[{first.cpu, first.streamClass}];
        const auto isCopyOf = [&](const auto& entry) {
            return first.cpu && repeats(entry.second.packets.front(), StreamPacket{first});
        };
        const auto joined = channel.isEmpty() ? channels.begin() : std::ranges::find_if(channels, isCopyOf);
        addFile(joined == channels.end() ? channels[channel] : joined->second, std::move(file));
    }
    std::vector<Stream> streams;
    for (auto& [header, channels] : byHeader) {
        for (auto& [channel, stream] : channels) {
            std::ranges::stable_sort(stream.packets, {}, [](const Packet& packet) { return packet.time.begin; });
            dropOverlaps(stream, problems);
            countLosses(stream);
            streams.push_back(std::move(stream));
        }
    }
    return streams;
}

} // namespace stallview::ctf
