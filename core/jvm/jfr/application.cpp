#include "core/jvm/jfr/application.h"

#include "core/jvm/jfr/allocation_runs.h"
#include "core/jvm/jfr/spans.h"
#include "core/model/text.h"

#include <future>

namespace stallview::jvm {
namespace {

/// What the readers of all JVMs write into.
struct ApplicationOutput {
    Trace& trace;
    NameTable& names;
    CallStacksBuilder stacks;
    JfrSampleSets samples;
    JfrChunkSamples chunkSamples;
    /// Whether only JVM files are open, so that the timeline is as long as they are.
    bool isAlone = trace.parts.empty() && !trace.hasKernelTrace();
};

constexpr std::string_view settingType = "jdk.ActiveSetting";

std::string_view threadFieldOf(const JfrType& type)
{
    return JfrNumberField(type, "eventThread").exists() ? "eventThread" : "sampledThread";
}

/// The records of a chunk that tell of the program's threads.
struct ScannedChunk {
    ScannedChunk(SiftedChunk& sifted, const JfrClock& clock)
        : chunk(sifted.chunk()),
          isAsyncProfiler(std::ranges::any_of(
              *chunk.types(), [](const auto& entry) { return entry.second.name.starts_with("profiler."); })),
          allocations(*chunk.types(), clock)
    {
        for (const auto& entry : *chunk.types()) {
            const JfrType& type = entry.second;
            const bool isOfProgram = JfrNumberField(type, threadFieldOf(type)).exists() &&
                                     (JfrChunkSamples::layoutOf(type, isAsyncProfiler) || JfrSpans::makesSpans(type));
            if (isOfProgram || (isAsyncProfiler && type.name == settingType))
                wanted.push_back(&type);
        }
        chunk.keepStacks();
        records = sifted.scan(wanted, &allocations);
    }

    JfrChunk& chunk;
    bool isAsyncProfiler;
    JfrAllocationRuns allocations;
    std::vector<const JfrType*> wanted;
    std::vector<JfrRecord> records;
};

/// Reads one JVM's chunks, in order of time.
class ApplicationReader {
public:
    ApplicationReader(JvmOnTimeline& jvm, ApplicationOutput& out, ChunkStore& store, std::stop_token stop)
        : m_jvm(jvm), m_out(out), m_stop(std::move(stop)), m_threads(jvm.rows), m_spans(store, out.names)
    {
    }

    /// It scans the chunk at once, and touches nothing else until `awaitTurn` has returned.
    void read(const FlightChunk& place, const std::function<void()>& awaitTurn)
    {
        bool isRead = false;
        const auto visit = [&](SiftedChunk& sifted, const JfrClock& clock) {
            const ScannedChunk scanned(sifted, clock);
            awaitTurn();
            readChunk(scanned, clock, place);
            m_earlierTypes = scanned.chunk.types();
            isRead = true;
        };
        if (readFlightChunk(place, m_jvm.jvm.clock, nullptr, visit))
            return;
        awaitTurn();
        if (isRead || !readFlightChunk(place, m_jvm.jvm.clock, m_earlierTypes, visit))
            m_changedFile = place.file;
    }

    const JfrSpans& spans() const { return m_spans; }

    JfrSpans::Waits finish(LaneSetBuilder& lanes)
    {
        std::vector<Diagnostic>& diagnostics = m_out.trace.diagnostics;
        if (!m_changedFile.isEmpty()) {
            diagnostics.push_back({Diagnostic::Kind::Skipped,
                                   m_changedFile + ": the file changed while it was being opened, so some of its "
                                                   "threads' events are left out"});
        }
        if (m_unreadable > 0) {
            diagnostics.push_back({Diagnostic::Kind::Skipped, m_jvm.jvm.files.value(0) + ": " +
                                                                  counted(m_unreadable, "event") +
                                                                  " of the program's threads could not be read"});
        }
        JfrSpans::Waits waits = m_spans.write(lanes, m_out.trace, m_jvm);
        // Wall-clock samples already stand for every wait.
        if (m_hasSleepingSamples)
            waits.offCpu.clear();
        return waits;
    }

private:
    struct Layout {
        JfrNumberField start;
        JfrNumberField length;
        JfrNumberField thread;
        JfrNumberField stack;
        std::string_view threadField;
        std::optional<JfrChunkSamples::Layout> sample;
        std::optional<JfrSpans::Layout> span;
        /// The latest end so far among the events that measure the same thing.
        Time* readUntil = nullptr;
        /// Events that end by then were in another chunk.
        Time repeatsUntil = Time::min();
    };

    Layout layoutOf(const JfrType& type, bool isAsyncProfiler, const FlightChunk& place)
    {
        const std::string_view thread = threadFieldOf(type);
        Layout layout{{type, "startTime"}, {type, "duration"}, {type, thread}, {type, "stackTrace"}, thread};
        layout.sample = JfrChunkSamples::layoutOf(type, isAsyncProfiler);
        if (!layout.sample)
            layout.span = m_spans.layoutOf(type);
        const std::string measure =
            layout.sample ? std::to_string(indexOf(JfrChunkSamples::kindOf(layout.sample->source))) : type.name;
        layout.readUntil = &m_readUntil.try_emplace(measure, Time::min()).first->second;
        // One recorder's chunks only touch. A second recorder's may cover the same time, and then the earlier counts.
        if (*layout.readUntil > place.range.begin + 50ms)
            layout.repeatsUntil = *layout.readUntil;
        return layout;
    }

    /// async-profiler states in its first chunk how deep its stacks go.
    void readDepthLimit(JfrChunk& chunk, std::span<const JfrRecord> records, const JfrType* type)
    {
        JfrObject setting;
        for (const JfrRecord& record : records) {
            if (record.type != type)
                continue;
            chunk.locate(record, setting);
            if (const uint depth = chunk.text(setting, "value").toUInt();
                depth > 0 && chunk.text(setting, "name") == u"jstackdepth")
                m_depthLimit = depth;
        }
    }

    void readChunk(const ScannedChunk& scanned, const JfrClock& clock, const FlightChunk& place)
    {
        JfrChunk& chunk = scanned.chunk;
        const bool isAsyncProfiler = scanned.isAsyncProfiler;
        std::unordered_map<const JfrType*, Layout> layouts;
        for (const JfrType* type : scanned.wanted) {
            if (isAsyncProfiler && type->name == settingType)
                readDepthLimit(chunk, scanned.records, type);
            else
                layouts.emplace(type, layoutOf(*type, isAsyncProfiler, place));
        }
        JfrStacks stacks(chunk, m_out.stacks, m_out.names, isAsyncProfiler ? m_depthLimit : std::nullopt);
        m_threads.beginChunk(chunk);
        const JfrChunkView view{chunk, clock, stacks, m_threads};
        JfrObject event;
        const auto read = [&](const JfrRecord& record, std::int64_t laterBytes) {
            const auto layout = layouts.find(record.type);
            if (layout == layouts.end() || m_stop.stop_requested())
                return;
            chunk.locate(record, event);
            m_unreadable += event.type && readEvent(event, layout->second, view, laterBytes) ? 0 : 1;
        };
        for (const JfrRecord& record : scanned.records)
            read(record, 0);
        scanned.allocations.forEach(read);
        m_hasSleepingSamples |= m_out.chunkSamples.hasSleeping();
        m_out.chunkSamples.moveTo(m_out.samples);
    }

    /// False if its time is impossible.
    bool readEvent(const JfrObject& object, const Layout& layout, const JfrChunkView& view, std::int64_t laterBytes)
    {
        std::optional<TimeRange> range = view.clock.eventRange(layout.start.in(object), layout.length.in(object));
        if (!range)
            return false;
        if (range->end <= layout.repeatsUntil)
            return true;
        *layout.readUntil = std::max(*layout.readUntil, range->end);

        TimeRange& shown = m_out.trace.extent;
        if (m_out.isAlone) {
            // Its begin stays, since times on the command line count from that whether or not these events are read.
            shown.end = std::max(shown.end, range->end + 1ns);
            if (range->end < shown.begin && layout.sample)
                range = {shown.begin, shown.begin};
        }
        const bool isShown = range->end >= shown.begin && range->begin < shown.end;
        if (!isShown && layout.sample)
            return true;
        JfrThread& thread = m_threads.threadOf(object, layout.threadField, layout.thread.in(object));
        const ThreadId row = m_threads.rowOf(thread, range->end, isShown);
        if (!isThread(row))
            return true;
        const JfrThreadEvent event{object, *range, thread, row, view.stacks.stackOf(object, layout.stack.in(object))};
        if (layout.sample)
            m_out.chunkSamples.add(*layout.sample, event, view.chunk, laterBytes);
        else if (layout.span)
            m_spans.add(*layout.span, event, view);
        return true;
    }

    JvmOnTimeline& m_jvm;
    ApplicationOutput& m_out;
    std::stop_token m_stop;
    std::shared_ptr<const JfrTypes> m_earlierTypes;
    JfrThreads m_threads;
    JfrSpans m_spans;
    std::map<std::string, Time> m_readUntil;
    std::optional<std::size_t> m_depthLimit;
    bool m_hasSleepingSamples = false;
    std::size_t m_unreadable = 0;
    QString m_changedFile;
};

/// A thread with neither states nor spans, as in a profiler's file, shows when it was sampled and in what.
void addSampleLanes(const Trace& trace, const JvmOnTimeline& jvm, const JfrSpans& spans, const SampleSet& cpu,
                    LaneSetBuilder& lanes)
{
    std::unordered_map<ThreadId, SpanLaneBuilder*> bare;
    for (const GroupMember& member : jvm.rows.members()) {
        if (!trace.thread(member.thread).hasStates() && !spans.hasLanes(member.thread))
            bare.emplace(member.thread, nullptr);
    }
    for (std::size_t i = 0; i < cpu.samples.size() && !bare.empty(); ++i) {
        const Sample& sample = cpu.samples[i];
        const auto found = bare.find(sample.thread);
        if (found == bare.end())
            continue;
        if (!found->second)
            found->second = &lanes.addSpans(threadLaneInfo(trace, jvm, sample.thread, "CPU samples"));
        found->second->add({.range = {sample.time, sample.time},
                            .name = trace.stacks.node(sample.stack).frame,
                            .stack = sample.stack});
    }
}

/// Leaves the part of each wait that lies in the range.
void clipWaits(std::vector<Sample>& waits, TimeRange range)
{
    for (Sample& wait : waits) {
        const TimeRange part = TimeRange{wait.time, wait.time + Duration(wait.weight)}.clippedTo(range);
        wait.time = part.begin;
        wait.weight = part.length().count();
    }
    std::erase_if(waits, [](const Sample& wait) { return wait.weight == 0; });
}

} // namespace

void readJavaApplications(Trace& trace, std::span<JvmOnTimeline> jvms, LaneSetBuilder& lanes, NameTable& names,
                          ChunkStore& store, const std::stop_token& stop)
{
    if (std::ranges::all_of(jvms, [](const JvmOnTimeline& each) { return each.jvm.chunks.empty(); }))
        return;
    ApplicationOutput out{trace, names, CallStacksBuilder(store, trace.stacks), {store, out.stacks, names}};
    std::deque<ApplicationReader> readers;
    std::vector<std::pair<FlightChunk, ApplicationReader*>> chunks;
    for (JvmOnTimeline& jvm : jvms) {
        ApplicationReader& reader = readers.emplace_back(jvm, out, store, stop);
        for (FlightChunk& chunk : distinctChunks(jvm.jvm))
            chunks.emplace_back(std::move(chunk), &reader);
    }
    // All JVMs' chunks in order of time, so that only the latest samples need be in memory.
    std::ranges::stable_sort(chunks, {}, [](const auto& entry) { return entry.first.range.begin; });
    constexpr Duration latestSample = 5s;
    const Time firstShown = out.isAlone ? Time::min() : trace.extent.begin;
    // Two chunks are scanned at a time, and take turns for the rest.
    std::shared_future<void> older;
    std::shared_future<void> newer;
    for (const auto& entry : chunks) {
        if (entry.first.range.end + latestSample <= firstShown || stop.stop_requested())
            continue;
        if (older.valid())
            older.get();
        older = newer;
        newer = std::async(std::launch::async, [&, before = newer]() mutable {
            entry.second->read(entry.first, [&] {
                if (before.valid())
                    std::exchange(before, {}).get();
                out.samples.settle(entry.first.range.begin - latestSample);
            });
        });
    }
    if (newer.valid())
        newer.get();
    for (ApplicationReader& reader : readers) {
        JfrSpans::Waits waits = reader.finish(lanes);
        clipWaits(waits.offCpu, trace.extent);
        clipWaits(waits.locks, trace.extent);
        out.samples.add(SampleSet::Kind::OffCpu, SampleSet::Unit::Nanoseconds, waits.offCpu);
        out.samples.add(SampleSet::Kind::Lock, SampleSet::Unit::Nanoseconds, waits.locks);
    }
    trace.stacks = out.stacks.take(Taking::Final);
    const std::vector<SampleSet> sets = out.samples.take();
    store.flush();
    const auto cpu = std::ranges::find(sets, SampleSet::Kind::Cpu, &SampleSet::kind);
    for (std::size_t i = 0; cpu != sets.end() && i < jvms.size(); ++i)
        addSampleLanes(trace, jvms[i], readers[i].spans(), *cpu, lanes);
    trace.sampleSets.insert(trace.sampleSets.end(), sets.begin(), sets.end());
}

} // namespace stallview::jvm
