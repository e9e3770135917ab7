#include "core/ctf/packets/source_reader.h"

#include "core/ctf/packets/stream_assembly.h"
#include "core/model/text.h"

#include <QFile>

namespace stallview::ctf {
namespace {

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

void readStreams(Source& source, const QStringList& paths, std::vector<Diagnostic>& problems,
                 const std::stop_token& stop)
{
    const PacketFormat format(source.metadata);
    std::vector<IndexedFile> files;
    for (const QString& path : paths) {
        if (stop.stop_requested())
            return;
        if (std::optional<IndexedFile> indexed = indexFile(path, format, problems))
            files.push_back(std::move(*indexed));
    }
    source.streams = assembleStreams(std::move(files), problems);
    for (const Stream& stream : source.streams)
        source.time = source.time.united({stream.packets.front().time.begin, stream.packets.back().time.end + 1ns});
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
