#include "core/ctf/ctf_source.h"

#include "core/ctf/event_decoder.h"
#include "core/ctf/excerpt_plan.h"
#include "core/ctf/host_clocks.h"
#include "core/ctf/packets/recording.h"
#include "core/ctf/seek_points.h"
#include "core/ctf/trace_reader.h"

#include <QFile>

namespace stallview::ctf {
namespace {

/// One for each source, in their order. A trace keeps its id as it grows, and in each rotated chunk.
std::vector<RecordingPart> partsOf(const Recording& recording, const std::vector<HostClock>& clocks)
{
    std::vector<RecordingPart> parts;
    for (const Source& source : recording.sources) {
        const QUuid& uuid = source.metadata.uuid;
        parts.push_back({.id = uuid.isNull() ? QString::number(toNs(source.time.begin)) : uuid.toString(),
                         .recorded = source.time,
                         .placed = clocks[indexOf(source.host)].correction.placed(source.time),
                         .host = source.host});
    }
    return parts;
}

class CtfSource : public source::TraceSource {
public:
    CtfSource(TraceFileSet folders, source::RangeChoice range)
        : m_folders(std::move(folders)), m_range(std::move(range))
    {
    }

    TraceFileSet files() const override
    {
        TraceFileSet all = m_folders;
        for (TraceFiles& folder : all.traces)
            folder.files << folder.path + "/metadata";
        return all;
    }

    Result<source::SourceLoad> load(std::shared_ptr<ChunkStore> store, const source::SourceOptions& options,
                                    const source::SourceObserver& observer, const std::stop_token& stop) const override
    {
        Result<Recording> recording = openRecording(m_folders.traces, m_folders.selection, stop);
        if (!recording)
            return recording.error();
        const Result<std::vector<HostClock>> clocks = findHostClocks(*recording, options, stop);
        if (!clocks)
            return clocks.error();
        const std::vector<RecordingPart> parts = partsOf(*recording, *clocks);
        correctClocks(*recording, *clocks);
        const auto again = std::make_shared<CtfSource>(*this);
        limitAsMarked(*recording);
        if (m_range) {
            Result<std::vector<Excerpt>> excerpts = planExcerpts(*recording, m_range, {}, options.jobs, stop);
            if (!excerpts)
                return excerpts.error();
            again->m_excerpts = std::move(*excerpts);
            limitTo(*recording, again->m_excerpts);
        }
        const auto describe = [&](Trace& trace) {
            const Excerpt& excerpt = recording->sources.front().excerpt;
            trace.keptRange = excerpt.isWhole() ? TimeRange() : excerpt.range;
            trace.parts = parts;
            trace.network.clocks = *clocks;
        };
        source::SourceObserver reading{observer.progress, {}, observer.snapshotInterval};
        if (observer.snapshot) {
            reading.snapshot = [&](Trace partial) {
                describe(partial);
                partial.eventSource = std::make_shared<const CtfSource>(*again);
                observer.snapshot(std::move(partial));
            };
        }
        DecodeOptions decoding{.jobs = options.jobs};
        if (!m_range)
            decoding.leastMeasuredPacket = leastPacketWorthSeeking;
        Result<ReadResult> read = readTrace(*recording, std::move(store), decoding, reading, stop, options.tracking);
        if (!read)
            return read.error();
        describe(read->trace);
        again->m_damagedFiles = std::move(read->damagedFiles);
        read->trace.eventSource = again;
        return source::SourceLoad{std::move(read->trace), read->isRepeatable};
    }

    Result<std::shared_ptr<const EventDecoder>> openEvents(TracePtr trace, const std::stop_token& stop) const override
    {
        Result<Recording> recording = openRecording(m_folders.traces, m_folders.selection, stop);
        if (!recording)
            return recording.error();
        if (std::ssize(recording->hosts) != trace->hosts.size() ||
            (m_range && m_excerpts.size() != recording->sources.size()))
            return changedSinceOpened(trace->paths.value(0));
        correctClocks(*recording, trace->network.clocks);
        limitAsMarked(*recording);
        if (m_range)
            limitTo(*recording, m_excerpts);
        return eventDecoderFor(std::move(trace), std::move(*recording), m_damagedFiles);
    }

private:
    TraceFileSet m_folders;
    source::RangeChoice m_range;
    // What the load has learnt.
    std::vector<Excerpt> m_excerpts;
    std::set<QString> m_damagedFiles;
};

bool beginsLikeStream(const QString& path)
{
    QFile file(path);
    const QByteArray magic = file.open(QIODevice::ReadOnly) ? file.read(4) : QByteArray();
    return magic == "\xc1\x1f\xfc\xc1" || magic == "\xc1\xfc\x1f\xc1";
}

std::shared_ptr<const source::TraceSource> openFolders(TraceFileSet folders)
{
    return openRange(std::move(folders), nullptr);
}

} // namespace

std::shared_ptr<const source::TraceSource> openRange(TraceFileSet folders, source::RangeChoice range)
{
    return std::make_shared<const CtfSource>(std::move(folders), std::move(range));
}

const source::TraceFormat commonTraceFormat{.recognises = beginsLikeStream, .open = openFolders, .isFolder = true};

} // namespace stallview::ctf
