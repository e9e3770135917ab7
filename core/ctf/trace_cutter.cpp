#include "core/ctf/trace_cutter.h"

#include "core/ctf/decoder_pool.h"
#include "core/ctf/host_clocks.h"
#include "core/ctf/metadata/environment_writer.h"
#include "core/ctf/packets/cut_mark.h"
#include "core/ctf/packets/recording.h"
#include "core/ctf/stream_cutter.h"
#include "core/files/save_file.h"

#include <QDir>
#include <QRegularExpression>

namespace stallview::ctf {
namespace {

using KeptOfStreams = std::map<const Stream*, std::map<std::size_t, KeptOfPacket>>;

/// A packet that lies wholly in the range is copied without being decoded.
void keepInnerPackets(Recording& recording, KeptOfStreams& kept)
{
    for (Source& source : recording.sources) {
        const Clock& clock = source.metadata.clock;
        const PacketFormat format(source.metadata);
        for (Stream& stream : source.streams) {
            for (std::size_t i = 0; i < stream.packets.size(); ++i) {
                StreamPacket& packet = stream.packets[i];
                if (packet.isShort || packet.time.begin - timeTolerance < source.excerpt.range.begin ||
                    packet.time.end + timeTolerance >= source.excerpt.range.end)
                    continue;
                packet.isLeftOut = true;
                kept[&stream][i].slices = {{format.headerBytesOf(packet), clock.cyclesAt(packet.time.begin),
                                            packet.contentBits, clock.cyclesAt(packet.time.end)}};
            }
        }
    }
}

Result<KeptOfStreams> findKeptEvents(Recording& recording, int jobs, const std::stop_token& stop)
{
    KeptOfStreams kept;
    keepInnerPackets(recording, kept);
    const std::vector<StreamRange> streams = streamsIn(recording, allTime);
    std::multimap<Time, std::pair<std::size_t, std::size_t>> packetsByTime;
    for (std::size_t stream = 0; stream < streams.size(); ++stream) {
        for (std::size_t i = streams[stream].firstPacket; i < streams[stream].endPacket; ++i) {
            if (const StreamPacket& packet = streams[stream].stream->packets[i]; !packet.isLeftOut)
                packetsByTime.insert({packet.time.begin, {stream, i}});
        }
    }
    DecoderPool pool(recording, streams, {.jobs = jobs, .leastMeasuredPacket = 0, .keepsEvents = false});
    for (const auto& [time, place] : packetsByTime) {
        const auto [number, packet] = place;
        const PacketInbox& inbox = pool.inbox(number, packet);
        while (!inbox.isComplete && !pool.error() && !stop.stop_requested())
            pool.waitFor(number, packet);
        if (!inbox.isComplete)
            return pool.error().value_or(Error::cancelled());
        const Stream& stream = *streams[number].stream;
        const QString& path = stream.files[stream.packets[packet].file].path;
        if (inbox.failure && inbox.failure->cause == Failure::Cause::System)
            return Error{path + ": cannot be read (" + qt_error_string(inbox.failure->error) + ")."};
        if (inbox.isMismeasured)
            return Error{path + ": cannot be cut, since it is not clear where its events begin and end."};
        kept[&stream][packet] = {inbox.slices, inbox.failure.has_value(), inbox.outlastsRange};
        if (inbox.failure && !stream.packets[packet].isCut)
            recording.diagnostics.push_back(
                {Diagnostic::Kind::Skipped, path + ": a packet cannot be decoded to its end; the rest is left out."});
        pool.dropInbox(number, packet);
    }
    return kept;
}

void copyBytes(QFile& file, qint64 begin, qint64 end, files::FileOutput& out, const std::stop_token& stop)
{
    constexpr qint64 step = 1 << 20;
    for (qint64 at = begin; at < end && !out.hasFailed(); at += step) {
        const qint64 size = std::min(step, end - at);
        const QByteArray bytes = file.seek(at) ? file.read(size) : QByteArray();
        if (bytes.size() != size)
            out.fail(file.fileName() + " has changed, or cannot be read");
        else if (stop.stop_requested())
            out.fail(Error::cancelled().message);
        out.write(bytes);
    }
}

void writePackets(const Stream& stream, const std::vector<CutPacket>& packets, const PacketFormat& format,
                  files::FileOutput& out, const std::stop_token& stop)
{
    PacketCounts counts;
    QFile file;
    for (const CutPacket& packet : packets) {
        const StreamPacket& original = *packet.original;
        if (const QString& path = stream.files[original.file].path; file.fileName() != path) {
            file.close();
            file.setFileName(path);
            if (!file.open(QIODevice::ReadOnly | QIODevice::Unbuffered))
                return out.fail(path + " cannot be read (" + file.errorString() + ')');
        }
        QByteArray header = format.headerOfSlice(file, original, packet.slice);
        if (header.isEmpty())
            return out.fail(file.fileName() + " has changed, or cannot be read");
        if (&packet != &packets.front())
            counts.sequence += 1 + packet.missingPacketsBefore;
        counts.discardedEvents += packet.lostEvents;
        // Old tracers do not number their packets. A hole in the range must show all the same.
        if (!original.sequence && !packet.slice.empty())
            counts.discardedEvents += std::min<std::uint64_t>(packet.missingPacketsBefore, 1);
        format.renumber(header, original, counts);
        out.write(header);
        copyBytes(file, original.offset + packet.slice.beginByte, original.offset + packet.slice.endByte(), out, stop);
    }
}

/// LTTng's own layout, under a folder for each host if there are several. Their numbers keep the hosts in order.
QString folderInCut(const Recording& recording, const Source& source)
{
    const QString& own = source.folders.front();
    const qsizetype ust = own.lastIndexOf(QRegularExpression("/ust/(uid|pid)/"));
    QString path = !source.metadata.isUserSpace() ? "kernel" : ust < 0 ? "ust/trace" : own.mid(ust + 1);
    if (recording.hosts.size() == 1)
        return path;
    const QString name = QString(recording.hosts[indexOf(source.host)].name).remove(QRegularExpression(R"([^\w-])"));
    const int digits = int(QString::number(recording.hosts.size()).size());
    return QStringLiteral("%1-").arg(indexOf(source.host) + 1, digits, 10, QChar('0')) + name.left(64) + '/' + path;
}

QString unusedPath(const QString& wanted)
{
    QString path = wanted;
    for (int number = 2; QFileInfo::exists(path); ++number)
        path = wanted + '-' + QString::number(number);
    return path;
}

std::optional<Error> writeSource(const Source& source, const QByteArray& metadata, KeptOfStreams& kept,
                                 const QDir& folder, const std::stop_token& stop)
{
    if (!folder.mkpath("."))
        return Error{"cannot make " + folder.path() + ": " + qt_error_string()};
    std::optional<Error> error =
        files::saveFile(folder.filePath("metadata"), [&](QIODevice& out) { out.write(metadata); });
    const PacketFormat format(source.metadata);
    for (auto stream = source.streams.begin(); stream != source.streams.end() && !error; ++stream) {
        const QString name = QFileInfo(stream->files.front().path).fileName();
        error = files::saveFile(unusedPath(folder.filePath(name)), [&](files::FileOutput& out) {
            writePackets(*stream, cutStream(source, *stream, kept[&*stream]), format, out, stop);
        });
    }
    // An empty stream file says that nothing happened on its CPU, and a missing one would not.
    for (const QFileInfo& file : QDir(source.folders.front()).entryInfoList({"*_[0-9]*"}, QDir::Files)) {
        if (!error && file.size() == 0 && !folder.exists(file.fileName()))
            error = files::saveFile(folder.filePath(file.fileName()), [](QIODevice&) {});
    }
    return error;
}

/// Other tools keep to the offset that each trace states, by which a few more events can lie in the range.
std::vector<Excerpt> inEitherClock(const Recording& recording, std::vector<Excerpt> excerpts)
{
    for (std::size_t i = 0; i < excerpts.size(); ++i) {
        const Duration shift = std::clamp(recording.sources[i].clockShift, -timeTolerance, timeTolerance);
        TimeRange& range = excerpts[i].range;
        range = range.united({range.begin + shift, range.end + shift});
    }
    return excerpts;
}

/// A program with buffers of its own may have run wholly outside the range.
bool belongsInCut(const Source& source)
{
    return !source.metadata.isUserSpace() || source.time.overlaps(source.excerpt.range) ||
           source.time.begin < source.excerpt.originEnd;
}

} // namespace

Result<WrittenCut> writeCut(const TraceFileSet& traces, const source::RangeChoice& choice, const QString& folder,
                            const source::SourceOptions& options, const std::stop_token& stop, NameSearch search)
{
    Result<Recording> recording = openRecording(traces.traces, traces.selection, stop);
    if (!recording)
        return recording.error();
    for (const Source& source : recording->sources) {
        if (!PacketFormat(source.metadata).canSlice())
            return Error{source.folders.front() + ": cannot be cut, since its packets do not state sizes and times."};
    }
    const Result<std::vector<HostClock>> clocks = findHostClocks(*recording, options, stop);
    if (!clocks)
        return clocks.error();
    correctClocks(*recording, *clocks);
    limitAsMarked(*recording);
    const Result<std::vector<Excerpt>> excerpts = planExcerpts(*recording, choice, search, options.jobs, stop);
    if (!excerpts)
        return excerpts.error();
    limitTo(*recording, inEitherClock(*recording, *excerpts));
    std::erase_if(recording->sources, std::not_fn(belongsInCut));

    Result<KeptOfStreams> kept = findKeptEvents(*recording, options.jobs, stop);
    if (!kept)
        return kept.error();
    for (const Source& source : recording->sources) {
        const QByteArray metadata =
            withEnvironment(source.metadataText, cutMarkFor(source, excerpts->front(), *clocks));
        const QString path = unusedPath(folder + '/' + folderInCut(*recording, source));
        if (const std::optional<Error> error = writeSource(source, metadata, *kept, path, stop))
            return stop.stop_requested() ? Error::cancelled() : *error;
    }
    return WrittenCut{excerpts->front().originEnd - 1ns, excerpts->front().range, earlyEndOfNames(*recording),
                      recording->diagnostics};
}

} // namespace stallview::ctf
