#include "core/ctf/packets/source_reader.h"

#include "core/ctf/packets/cut_mark.h"
#include "core/ctf/packets/stream_assembly.h"
#include "core/model/text.h"

#include <QFile>
#include <QRegularExpression>

#include <set>

namespace stallview::ctf {
namespace {

void skip(Recording& recording, const QString& path, const QString& why)
{
    recording.diagnostics.push_back({Diagnostic::Kind::Skipped, path + ": " + why});
}

void skipUnreadable(Recording& recording, const QString& path, const QString& reason)
{
    const bool isDenied = reason == qt_error_string(EACCES);
    skip(recording, path,
         "cannot be read (" + reason + ")." + (isDenied ? " LTTng writes as root: check the owner and mode." : ""));
    recording.isRepeatable = false;
}

std::optional<Source> readMetadata(const QString& path, Recording& recording)
{
    QFile file(path);
    Source source;
    if (file.open(QIODevice::ReadOnly))
        source.metadataText = file.read(std::min(file.size(), maxMetadataBytes + 1));
    if (file.error() != QFile::NoError) {
        skipUnreadable(recording, path, file.errorString());
        return std::nullopt;
    }
    Result<Metadata> metadata = parseMetadata(source.metadataText);
    if (!metadata) {
        skip(recording, path,
             "not usable as CTF metadata: " + metadata.error().message +
                 ". Copy the trace again, after lttng stop or lttng destroy.");
        return std::nullopt;
    }
    if (!metadata->hasTimestamps()) {
        skip(recording, path, "this trace has no timestamps in its event headers, so it cannot be put on a timeline.");
        return std::nullopt;
    }
    if (metadata->isCut)
        skip(recording, path, "breaks off; events that it does not declare cannot be read.");
    source.metadata = std::move(*metadata);
    return source;
}

/// Drops an offset that puts the trace outside the years allowed, as that of a machine without a clock battery can.
void dropAbsurdOffset(Source& source, const QStringList& paths, Recording& recording)
{
    if (source.metadata.clock.timeOf(0))
        return;
    Metadata withoutOffset = source.metadata;
    withoutOffset.clock = {source.metadata.clock.frequency};
    const PacketFormat declared(source.metadata);
    const PacketFormat plain(withoutOffset);
    const auto beginsOutside = [&](const QString& path) {
        QFile file(path);
        const QByteArray header = file.open(QIODevice::ReadOnly) ? file.read(plain.headerBytes() + 1) : QByteArray();
        return plain.read(header, file.size()) && !declared.read(header, file.size());
    };
    if (std::ranges::none_of(paths, beginsOutside))
        return;
    source.metadata.clock = withoutOffset.clock;
    recording.diagnostics.push_back(
        {Diagnostic::Kind::Inconsistent,
         source.folders.front() + ": its clock's offset puts it outside the years 1970 to 2116, and is left out. "
                                  "Durations are right, but not dates or times of day."});
}

std::optional<IndexedFile> indexFile(const QString& path, const PacketFormat& format, Recording& recording)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly | QIODevice::Unbuffered)) {
        skipUnreadable(recording, path, file.errorString());
        return std::nullopt;
    }
    IndexedFile result{{path, file.size()}, indexPackets(file, format)};
    const PacketIndex& index = result.index;
    if (!index.readError.isEmpty())
        skipUnreadable(recording, path, index.readError);
    if (index.packets.empty()) {
        // Notes and logs lie beside the streams all the time; only what looks like a stream is worth a word.
        static const QRegularExpression streamName(R"(/[^/.]+_\d+$)");
        const QByteArray magic = format.signature().left(4);
        const bool beginsAsStream = !magic.isEmpty() && file.seek(0) && file.read(4) == magic;
        if (beginsAsStream || (file.size() > 0 && path.contains(streamName)))
            skip(recording, path, "holds no sound packet of this trace.");
        return std::nullopt;
    }
    if (index.damagedBytes > 0)
        skip(recording, path,
             formatBytes(index.damagedBytes) + " of damaged or out-of-order packets skipped, from byte " +
                 formatCount(index.firstDamageAt) + " on.");
    if (const auto cut = std::ranges::find(index.packets, true, &Packet::isCut); cut != index.packets.end())
        skip(recording, path,
             "cut at byte " + formatCount(cut->offset + cut->size) +
                 ", inside a packet; the events up to there are used.");
    return result;
}

/// "sched" for the file sched_3, or sched_3_0.
QString channelName(const Stream& stream)
{
    const QRegularExpression ending(QStringLiteral(R"(_%1(_\d+)?$)").arg(stream.cpu.value_or(0)));
    return stream.files.front().path.section('/', -1).remove(ending);
}

/// Every channel has a stream for each CPU.
void findMissingStreams(Source& source, const QStringList& paths, Recording& recording)
{
    const bool isUserSpace = source.metadata.isUserSpace();
    std::set<int> cpus;
    std::map<std::uint64_t, std::map<int, const Stream*>> channels;
    for (const EventClass& event : source.metadata.events)
        channels[event.streamClass];
    for (const Stream& stream : source.streams) {
        if (stream.cpu) {
            cpus.insert(*stream.cpu);
            channels[stream.streamClass][*stream.cpu] = &stream;
        }
    }
    // For a kernel trace, the states tell of a CPU that no channel has.
    for (int cpu = cpus.empty() ? 0 : *cpus.begin(); isUserSpace && !cpus.empty() && cpu < *cpus.rbegin(); ++cpu)
        cpus.insert(cpu);
    std::set<QString> names;
    for (const QString& path : paths)
        names.insert(path.section('/', -1));
    for (const auto& [streamClass, streams] : channels) {
        if (streams.size() == cpus.size() || (isUserSpace && streams.empty()))
            continue;
        if (streams.empty()) {
            const auto event = std::ranges::find(source.metadata.events, streamClass, &EventClass::streamClass);
            skip(recording, source.folders.front(),
                 "the files of a whole channel are missing, empty or unreadable: that of " +
                     QString::fromStdString(event->name) + '.');
            continue;
        }
        const QString channel = channelName(*streams.begin()->second);
        QStringList numbers;
        for (const int cpu : cpus) {
            // Where no program wrote an event, a user-space stream's file can be empty.
            const bool isIdle = isUserSpace && names.contains(channel + '_' + QString::number(cpu));
            if (!streams.contains(cpu) && !isIdle) {
                source.missingStreams.push_back({streamClass, cpu});
                numbers << QString::number(cpu);
            }
        }
        if (numbers.isEmpty())
            continue;
        skip(recording, source.folders.front(),
             "channel " + channel + " has no stream for CPU " + numbers.join(", ") +
                 ": its file is missing, empty or unreadable. What it recorded there is unknown.");
    }
}

void readStreams(Source& source, const QStringList& paths, Recording& recording, const std::stop_token& stop)
{
    dropAbsurdOffset(source, paths, recording);
    const PacketFormat format(source.metadata);
    std::vector<IndexedFile> files;
    for (const QString& path : paths) {
        if (stop.stop_requested())
            return;
        if (std::optional<IndexedFile> indexed = indexFile(path, format, recording))
            files.push_back(std::move(*indexed));
    }
    source.streams = assembleStreams(std::move(files), recording.diagnostics);
    for (const Stream& stream : source.streams)
        source.time = source.time.united({stream.packets.front().time.begin, stream.packets.back().time.end + 1ns});
    findMissingStreams(source, paths, recording);
}

} // namespace

Recording readSources(const std::vector<TraceFiles>& folders, const std::stop_token& stop)
{
    Recording recording;
    std::vector<Source>& traces = recording.sources;
    std::vector<QStringList> files;
    for (const TraceFiles& folder : folders) {
        if (stop.stop_requested())
            return {};
        std::optional<Source> read = readMetadata(folder.path + "/metadata", recording);
        if (!read)
            continue;
        const auto same = std::ranges::find_if(traces, [&](const Source& other) {
            return !other.metadata.uuid.isNull() && other.metadata.uuid == read->metadata.uuid &&
                   other.metadata.clock == read->metadata.clock &&
                   cutMarkOf(other.metadata) == cutMarkOf(read->metadata);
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
        const std::size_t problemsBefore = recording.diagnostics.size();
        readStreams(traces[i], files[i], recording, stop);
        if (traces[i].streams.empty() && recording.diagnostics.size() == problemsBefore)
            skip(recording, traces[i].folders.front(),
                 "holds no events: its stream files are missing or empty. Run lttng stop before copying a trace.");
    }
    std::erase_if(traces, [](const Source& source) { return source.streams.empty(); });
    return recording;
}

} // namespace stallview::ctf
