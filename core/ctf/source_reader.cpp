#include "core/ctf/source_reader.h"

#include "core/model/text.h"

#include <QFile>

namespace stallview::ctf {
namespace {

struct IndexedFile {
    StreamFile file;
    PacketIndex index;
};

void skip(std::vector<Diagnostic>& problems, const QString& path, const QString& why)
{
    problems.push_back({Diagnostic::Kind::Skipped, path + ": " + why});
}

Result<Source> readMetadata(const QString& path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return Error{"cannot be read (" + file.errorString() + "). LTTng writes as root: check the owner and mode."};
    Source source{.metadataText = file.read(std::min(file.size(), maxMetadataBytes + 1))};
    Result<Metadata> metadata = parseMetadata(source.metadataText);
    if (!metadata)
        return Error{"not usable as CTF metadata: " + metadata.error().message +
                     ". Copy the trace again, after lttng stop or lttng destroy."};
    source.metadata = std::move(*metadata);
    return source;
}

std::optional<IndexedFile> indexFile(const QString& path, const PacketFormat& format, std::vector<Diagnostic>& problems)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly | QIODevice::Unbuffered)) {
        skip(problems, path, "cannot be read (" + file.errorString() + "). Check its owner and mode.");
        return std::nullopt;
    }
    IndexedFile result{{path, file.size()}, indexPackets(file, format)};
    const PacketIndex& index = result.index;
    if (index.packets.empty()) {
        // Notes and logs lie beside the streams all the time; only what began as a stream is worth a word.
        const QByteArray magic = format.signature().left(4);
        if (!magic.isEmpty() && file.seek(0) && file.read(4) == magic)
            skip(problems, path, "holds no sound packet of this trace.");
        return std::nullopt;
    }
    if (index.damagedBytes > 0)
        skip(problems, path,
             formatBytes(index.damagedBytes) + " of damaged or out-of-order packets skipped, from byte " +
                 formatCount(index.firstDamageAt) + " on.");
    if (const auto cut = std::ranges::find(index.packets, true, &Packet::isCut); cut != index.packets.end())
        skip(problems, path,
             "cut at byte " + formatCount(cut->offset + cut->size) +
                 ", inside a packet; the events up to there are used.");
    return result;
}

/// Snapshots of one session, and copies of files, repeat packets.
void dropRepeats(Stream& stream, std::vector<Diagnostic>& problems)
{
    std::vector<StreamPacket> kept;
    std::size_t clashes = 0;
    for (const StreamPacket& packet : stream.packets) {
        const StreamPacket* last = kept.empty() ? nullptr : &kept.back();
        const bool isRepeat = last && last->file != packet.file && last->time.begin == packet.time.begin &&
                              last->sequence == packet.sequence;
        if (last && last->time.end == allTime.end && !isRepeat && packet.time.begin > last->time.begin)
            kept.back().time.end = packet.time.begin;
        const bool clashesWithLast =
            last && last->file != packet.file && packet.time.begin + timeTolerance < last->time.end;
        if (!isRepeat && !clashesWithLast) {
            kept.push_back(packet);
        } else if (isRepeat && packet.size > last->size) {
            stream.files[last->file].isIntact = false;
            kept.back() = packet;
        } else {
            stream.files[packet.file].isIntact = false;
            clashes += isRepeat ? 0 : 1;
        }
    }
    if (clashes > 0)
        skip(problems, stream.files.front().path,
             formatCount(qint64(clashes)) + " packets overlap others in time, and are skipped.");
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

void readStreams(Source& source, const QStringList& paths, std::vector<Diagnostic>& problems,
                 const std::stop_token& stop)
{
    const PacketFormat format(source.metadata);
    std::map<std::tuple<std::optional<int>, std::uint64_t, QString>, Stream> streams;
    for (const QString& path : paths) {
        if (stop.stop_requested())
            return;
        if (std::optional<IndexedFile> indexed = indexFile(path, format, problems)) {
            const Packet first = indexed->index.packets.front();
            addFile(streams[{first.cpu, first.streamClass, first.cpu ? QString() : path}], std::move(*indexed));
        }
    }
    for (auto& [key, stream] : streams) {
        std::ranges::stable_sort(stream.packets, {}, [](const Packet& packet) { return packet.time.begin; });
        dropRepeats(stream, problems);
        countLosses(stream);
        source.time = source.time.united({stream.packets.front().time.begin, stream.packets.back().time.end + 1ns});
        source.streams.push_back(std::move(stream));
    }
}

} // namespace

std::vector<Source> readSources(const std::vector<TraceFolder>& folders, std::vector<Diagnostic>& problems,
                                const std::stop_token& stop)
{
    std::vector<Source> traces;
    std::vector<QStringList> files;
    for (const TraceFolder& folder : folders) {
        if (stop.stop_requested())
            return {};
        const QString path = folder.path + "/metadata";
        Result<Source> read = readMetadata(path);
        if (!read) {
            skip(problems, path, read.error().message);
            continue;
        }
        if (read->metadata.isCut)
            skip(problems, path, "breaks off; events that it does not declare cannot be read.");
        const auto same = std::ranges::find_if(traces, [&](const Source& other) {
            return !other.metadata.uuid.isNull() && other.metadata.uuid == read->metadata.uuid &&
                   other.metadata.clock == read->metadata.clock;
        });
        const auto position = static_cast<std::size_t>(same - traces.begin());
        if (same == traces.end()) {
            traces.push_back(std::move(*read));
            files.emplace_back();
        } else if (read->metadata.events.size() > same->metadata.events.size()) {
            // A session's metadata only grows, so the longest describes every chunk.
            same->metadata = std::move(read->metadata);
            same->metadataText = read->metadataText;
        }
        traces[position].folders << folder.path;
        files[position] << folder.files;
    }
    for (std::size_t i = 0; i < traces.size(); ++i) {
        const std::size_t problemsBefore = problems.size();
        readStreams(traces[i], files[i], problems, stop);
        if (traces[i].streams.empty() && problems.size() == problemsBefore)
            skip(problems, traces[i].folders.front(),
                 "holds no events: its stream files are missing or empty. Run lttng stop before copying a trace.");
    }
    std::erase_if(traces, [](const Source& source) { return source.streams.empty(); });
    return traces;
}

} // namespace stallview::ctf
