#include "core/ctf/trace_reader.h"

#include "core/ctf/event_merger.h"
#include "core/ctf/loss_report.h"
#include "core/ctf/stop_finder.h"
#include "core/kernel/trace_builder.h"
#include "core/source/load_pacer.h"
#include "core/trackers/trackers.h"

namespace stallview::ctf {
namespace {

/// How much the states depend on a channel.
enum class ChannelRole : std::uint8_t { None, Details, Switches };

class TraceReader {
public:
    TraceReader(const Recording& recording, std::shared_ptr<ChunkStore> store, const DecodeOptions& options,
                const source::SourceObserver& observer, const std::stop_token& stop,
                const trackers::TrackerSettings& settings)
        : m_recording(recording), m_observer(observer), m_stop(stop),
          m_builder(std::move(store), recording.sources.front().metadata.isPerf() ? Tracer::Perf : Tracer::Lttng),
          m_trackers{m_builder.live(), settings}, m_merger(recording, allTime, declareTypes(options), stop),
          m_events(recording, m_merger, m_builder)
    {
        for (std::uint32_t number = 0; number < recording.sources.size(); ++number) {
            const Source& source = recording.sources[number];
            const std::vector<kernel::EventType> types = std::move(m_types[number]);
            m_events.addSource(types);
            for (std::size_t i = 0; i < types.size(); ++i) {
                ChannelRole& role = m_roles[{number, source.metadata.events[i].streamClass}];
                if (kernel::bearsOnStates(types[i].kind))
                    role = std::max(role, types[i].kind == kernel::EventKind::Switch ? ChannelRole::Switches
                                                                                     : ChannelRole::Details);
            }
            for (const Stream& stream : source.streams)
                m_expectedEnd =
                    std::max(m_expectedEnd, std::min(stream.packets.back().lastKnownTime(), source.excerpt.range.end));
        }
    }

    Result<ReadResult> read()
    {
        const QString folder = m_recording.sources.front().folders.front();
        const MergedEvent* item = m_events.next();
        if (item) {
            m_builder.start(item->event.time);
            openGapsOfMissingStreams(item->event.time);
        }
        for (; item; item = m_events.next()) {
            while (m_merger.hasGapBefore(item->event.time))
                [[unlikely]] applyGap(m_merger.takeGap());
            m_builder.add(m_typeNumbers[item->source], item->event, item->texts);
            if (m_builder.events() % eventsPerBatch == 0) {
                if (m_builder.threads() > kernel::maxThreads)
                    return Error{folder + ": has more than 4 million threads. Record a shorter trace."};
                tellObserver();
            }
        }
        if (m_stop.stop_requested())
            return Error::cancelled();
        const StreamMerge& merge = m_merger.finish();
        if (const std::optional<Error>& error = merge.pool().error())
            return *error;
        if (m_builder.events() == 0)
            return Error{folder + ": " + whyNoEvents(merge)};

        Trace trace = m_builder.finish();
        reportLosses(trace, m_recording, merge, m_gaps);
        trace.eventIndex = packSeekPoints(merge.seekPoints());
        const bool isRepeatable =
            m_recording.isRepeatable && merge.pool().deaths() == 0 && merge.failedPackets().empty();
        return ReadResult{std::move(trace), isRepeatable, merge.damagedFiles()};
    }

private:
    /// Adds the fields that the trackers then ask for to the options.
    DecodeOptions declareTypes(DecodeOptions options)
    {
        for (const kernel::HostSetup& host : m_recording.hosts)
            m_builder.addHost(host);
        for (const Source& source : m_recording.sources) {
            std::vector<kernel::EventType>& types = m_types.emplace_back(eventTypes(source.metadata));
            m_typeNumbers.push_back(
                m_builder.addTypes({source.host, source.folders, source.metadata.environment}, types));
            TrackedFields& tracked = options.tracked.emplace_back();
            for (const kernel::EventType& type : types)
                tracked.push_back(type.trackedFields);
        }
        return options;
    }

    void openGapsOfMissingStreams(Time begin)
    {
        for (std::uint32_t number = 0; number < m_recording.sources.size(); ++number) {
            const Source& source = m_recording.sources[number];
            for (const MissingStream& missing : source.missingStreams) {
                if (m_roles[{number, missing.streamClass}] != ChannelRole::None)
                    m_builder.provider(source.host).openGap(missing.cpu, {begin, Time::max()});
            }
        }
    }

    void applyGap(Gap gap)
    {
        const StreamRange& range = m_merger.streams()[gap.stream];
        const HostId host = m_recording.sources[range.source].host;
        const ChannelRole role = m_roles[{range.source, range.stream->streamClass}];
        const int cpu = range.stream->cpu.value_or(kernel::Event::absent);
        if (gap.cause == Gap::Cause::Pause) {
            if (role == ChannelRole::Switches)
                m_builder.provider(host).notePause(cpu);
            return;
        }
        // perf's packets span just their events, and tell nothing of when it was recording.
        const bool isOutside = gap.cause == Gap::Cause::NotYetRecorded || gap.cause == Gap::Cause::NoLongerRecorded;
        if (isOutside &&
            (m_recording.sources[range.source].metadata.isPerf() || !range.stream->cpu || role == ChannelRole::None))
            return;
        // A system call or interrupt whose entry is not recorded never shows, so such a channel may start late.
        if (gap.cause == Gap::Cause::NotYetRecorded && role == ChannelRole::Details)
            return;
        // A stop closes the packets well after the last event, which shows where another trace goes on.
        if (gap.cause == Gap::Cause::NoLongerRecorded && role == ChannelRole::Switches)
            gap.range.begin = std::min(gap.range.begin, m_events.lastEventOf(range.source).value_or(Time::max()));
        m_gaps.push_back(gap);
        m_builder.noteGap(m_typeNumbers[range.source], range.stream->streamClass, cpu, gap.range);
        if (role != ChannelRole::None)
            m_builder.provider(host).openGap(cpu, gap.range);
    }

    void tellObserver()
    {
        m_pacer.tell(
            m_observer.progress, [&] { return m_merger.progress(); }, m_observer.snapshot,
            [&] { return m_builder.snapshot(m_expectedEnd); });
    }

    const Recording& m_recording;
    const source::SourceObserver& m_observer;
    const std::stop_token& m_stop;
    kernel::TraceBuilder m_builder;
    trackers::Trackers m_trackers;
    /// By source.
    std::vector<std::vector<kernel::EventType>> m_types;
    std::vector<std::size_t> m_typeNumbers;
    EventMerger m_merger;
    StopFinder m_events;
    std::map<std::pair<std::uint32_t, std::uint64_t>, ChannelRole> m_roles;
    std::vector<Gap> m_gaps;
    Time m_expectedEnd;
    source::LoadPacer m_pacer{m_observer.snapshotInterval};
};

} // namespace

Result<ReadResult> readTrace(const Recording& recording, std::shared_ptr<ChunkStore> store,
                             const DecodeOptions& options, const source::SourceObserver& observer,
                             const std::stop_token& stop, const trackers::TrackerSettings& settings)
{
    return TraceReader(recording, std::move(store), options, observer, stop, settings).read();
}

} // namespace stallview::ctf
