#include "core/jvm/lanes/jvm_lanes.h"

#include "core/jvm/jfr/application.h"
#include "core/model/jvm.h"
#include "core/model/lane_set_builder.h"
#include "core/model/memory_store.h"
#include "core/model/name_table.h"
#include "core/model/pause_details.h"
#include "core/model/text.h"

#include <map>

namespace stallview::jvm {
namespace {

LaneGroup groupFor(const Jvm& jvm)
{
    LaneGroup group{.key = jvm.laneGroupKey(), .title = "JVM · " + jvm.name, .explanation = jvm.clock.explanation};
    if (!jvm.clock.isPlaced()) {
        group.note = "Not drawn, because its clock does not fit this trace. " + jvm.clock.explanation;
        group.warns = true;
        return group;
    }
    QStringList facts{jvm.collectorName(), jvm.version};
    if (jvm.clock.method == ClockFit::Method::Manual)
        facts << "placed by hand";
    else if (jvm.clock.uncertainty)
        facts << "placed within ±" + formatDuration(*jvm.clock.uncertainty);
    facts.removeAll(QString());
    group.note = facts.join("  ·  ");
    return group;
}

/// Calls `visit` for events that are sorted by begin, with the longer first among those that begin together.
template <class Event, class Visit>
void forEachOuterFirst(const std::vector<Event>& events, Visit visit)
{
    std::vector<const Event*> together;
    for (auto event = events.begin(); event != events.end();) {
        together.clear();
        for (const Time begin = event->range.begin; event != events.end() && event->range.begin == begin; ++event)
            together.push_back(&*event);
        if (together.size() > 1)
            std::ranges::stable_sort(together, std::greater(), [](const Event* each) { return each->range.end; });
        for (const Event* each : together)
            visit(*each);
    }
}

class JvmLaneWriter {
public:
    JvmLaneWriter(JvmOnTimeline& jvm, TimeRange shown, LaneSetBuilder& lanes, NameTable& names)
        : m_jvm(jvm.jvm), m_rows(jvm.rows), m_shown(shown), m_lanes(lanes), m_names(names), m_group(jvm.group)
    {
    }

    void write()
    {
        writeStops();
        writeStalls();
        writeConcurrentPhases();
        writeCompilations();
        writeHeap();
        writeThreads();
    }

private:
    LaneInfo infoFor(const QString& key, const QString& title) const
    {
        return {.key = m_jvm.laneGroupKey() + '/' + key, .title = title, .group = m_group, .levelsShown = 1};
    }

    void describePause(const GcPause& pause, std::vector<Field>& fields)
    {
        constexpr std::size_t mostPhases = 3;
        const PauseCollection collection = collectionAround(m_jvm, pause);
        const auto& sizeNames = collection.isPartOfCycle ? m_cycleSizes : m_pauseSizes;
        fields.insert(fields.end(), {Field::text(m_cause, m_names(collection.cause)),
                                     Field::bytes(sizeNames[0], collection.usedBefore),
                                     Field::bytes(sizeNames[1], collection.usedAfter)});
        if (collection.evacuationFailed)
            fields.push_back(Field::boolean(m_names("Evacuation failed"), true));
        const std::vector<PausePhase> phases = longestPhases(phasesOf(m_jvm, pause));
        for (const PausePhase& phase : std::span(phases).first(std::min(phases.size(), mostPhases)))
            fields.push_back(Field::duration(m_names(phaseTitle(m_jvm, phase)), phase.length));
    }

    /// Those whose place in the pause is known.
    void addPhases(SpanLaneBuilder& lane, const GcPause& pause)
    {
        for (const PausePhase& phase : m_jvm.phasesIn(pause)) {
            const Time begin = pause.range.begin + phase.offset.value_or(0ns);
            const TimeRange range = TimeRange{begin, begin + phase.length}.clippedTo(pause.range);
            if (phase.offset && !range.empty())
                lane.add({range, m_names(m_jvm.text(phase.name)), Category::GcPhase});
        }
    }

    void writeStops()
    {
        if (m_jvm.stops.empty())
            return;
        LaneInfo info = infoFor("stops", "Pauses and safepoints");
        info.levelsShown = 2;
        info.labelsLength = info.shadesGroup = info.isInOverview = true;
        SpanLaneBuilder& lane = m_lanes.addSpans(info);
        const NameId reaching = m_names("Reaching the safepoint");
        const NameId timeToSafepoint = m_names("Time to safepoint");
        const NameId operation = m_names("Operation");
        std::vector<Field> fields;
        for (const JvmStop& stop : m_jvm.stops) {
            const QString name = m_jvm.stopName(stop);
            fields = {Field::integer(m_gc, m_jvm.gcIdOf(stop)), Field::duration(timeToSafepoint, stop.timeToSafepoint),
                      Field::text(operation, stop.operation == name ? NameId::None : m_names(stop.operation))};
            if (const GcPause* longest = m_jvm.longestPauseIn(stop))
                describePause(*longest, fields);
            lane.add({stop.range, m_names(name), stop.pauseCount > 0 ? Category::GcPause : Category::Safepoint},
                     fields);
            const std::span<const GcPause> pauses = m_jvm.pausesIn(stop);
            if (pauses.size() == 1 && pauses.front().range == stop.range) {
                addPhases(lane, pauses.front());
                continue;
            }
            const Time reached = std::min(stop.range.begin + stop.timeToSafepoint.value_or(0ns),
                                          pauses.empty() ? stop.range.end : pauses.front().range.begin);
            if (reached > stop.range.begin)
                lane.add({{stop.range.begin, reached}, reaching, Category::Safepoint});
            for (const GcPause& pause : pauses) {
                if (!pause.range.empty())
                    lane.add({pause.range, m_names(pause.name), Category::GcPause},
                             std::array{Field::integer(m_gc, pause.gcId)});
                addPhases(lane, pause);
            }
        }
    }

    void addStall(SpanLaneBuilder& lane, const AllocationStall& stall)
    {
        const JvmThread* thread = m_jvm.thread(stall.thread);
        const std::array fields{Field::text(m_names("Java thread"), thread ? m_names(thread->name) : NameId::None)};
        // The JVM tells only the sum of a thread's delays in a cycle, so the range must not read as one stall.
        if (stall.kind == AllocationStall::Kind::Pacing)
            lane.add({stall.range, m_names("Paced for " + formatDuration(stall.paced) + " of this"), Category::Memory},
                     fields);
        else
            lane.add({stall.range, m_names(stallKindName(stall.kind)), Category::AllocationStall}, fields);
    }

    void writeStalls()
    {
        SpanLaneBuilder* lane = nullptr;
        for (const AllocationStall& stall : m_jvm.allocationStalls) {
            if (stall.kind == AllocationStall::Kind::Pacing)
                continue;
            if (!lane) {
                LaneInfo info = infoFor("stalls", "Allocation stalls");
                info.labelsLength = info.isInOverview = true;
                lane = &m_lanes.addSpans(info);
            }
            addStall(*lane, stall);
        }
    }

    void writeConcurrentPhases()
    {
        if (m_jvm.concurrentPhases.empty())
            return;
        SpanLaneBuilder& lane = m_lanes.addSpans(infoFor("concurrent", "Concurrent GC"));
        forEachOuterFirst(m_jvm.concurrentPhases, [&](const ConcurrentPhase& phase) {
            lane.add({phase.range, m_names(phase.name), Category::ConcurrentGc},
                     std::array{Field::integer(m_gc, phase.gcId)});
        });
    }

    NameId nameOf(JvmTextId text)
    {
        NameId& name = m_textNames.at(indexOf(text));
        return name = name == NameId::None ? m_names(m_jvm.text(text)) : name;
    }

    void addCompilation(SpanLaneBuilder& lane, const Compilation& compilation)
    {
        // Where there is little room, a method's class and name say more than its package.
        NameId& shortName = m_shortMethodNames.at(indexOf(compilation.method));
        if (shortName == NameId::None)
            shortName = m_names(shortMethodName(m_jvm.text(compilation.method)));
        lane.add({compilation.range, shortName, Category::Compilation},
                 std::array{Field::text(m_method, nameOf(compilation.method)),
                            Field::integer(m_compileId, compilation.compileId),
                            Field::integer(m_level, compilation.level),
                            Field::text(m_compiler, nameOf(compilation.compiler)),
                            compilation.succeeded ? Field::bytes(m_code, compilation.codeBytes)
                                                  : Field::text(m_code, m_names("failed"))});
    }

    void writeCompilations()
    {
        if (m_jvm.compilations.empty())
            return;
        SpanLaneBuilder& lane = m_lanes.addSpans(infoFor("compilations", "Compilations"));
        for (const Compilation& compilation : m_jvm.compilations)
            addCompilation(lane, compilation);
    }

    void writeHeap()
    {
        if (m_jvm.heap.empty())
            return;
        LaneInfo info = infoFor("heap", "Heap used");
        info.isInOverview = true;
        CounterLaneBuilder& lane =
            m_lanes.addCounter(info, {CounterStyle::Unit::Bytes, CounterStyle::Shape::Lines, Category::Memory, 2});
        const NameId committed = m_names("Committed");
        const NameId measured = m_names("Measured");
        const std::array occasions{m_names("before GC"), m_names("after GC"), NameId::None};
        for (const HeapReading& sample : m_jvm.heap) {
            lane.set(sample.time, static_cast<double>(sample.used),
                     std::array{Field::bytes(committed, sample.committed),
                                Field::text(measured, occasions.at(indexOf(sample.when)))});
        }
    }

    /// Calls `add(lane, event)` with a lane for each thread. A thread with nothing in view gets none.
    template <class Event, class Add>
    void writeByThread(const std::vector<Event>& events, const QString& key, const QString& title, Add add)
    {
        std::map<JvmThreadId, SpanLaneBuilder*> lanes;
        std::map<ThreadId, SpanLaneBuilder*> lanesByRow;
        for (const Event& event : events) {
            const JvmThread* thread = m_jvm.thread(event.thread);
            if (!thread || !event.range.overlaps(m_shown) || lanes.contains(event.thread))
                continue;
            const ThreadId row = m_rows.findOrAdd(*thread, event.range.end);
            SpanLaneBuilder*& lane = lanesByRow[row];
            if (!lane) {
                LaneInfo info = infoFor(key + '/' + QString::number(indexOf(event.thread)) + ' ' + thread->name, title);
                info.thread = row;
                lane = &m_lanes.addSpans(info);
            }
            lanes.emplace(event.thread, lane);
        }
        forEachOuterFirst(events, [&](const Event& event) {
            if (const auto lane = lanes.find(event.thread); lane != lanes.end())
                add(*lane->second, event);
        });
    }

    void writeThreads()
    {
        writeByThread(m_jvm.allocationStalls, "stalls", "Allocation stalls",
                      [this](SpanLaneBuilder& lane, const AllocationStall& stall) { addStall(lane, stall); });
        writeByThread(m_jvm.workerPhases, "phases", "GC phases",
                      [this](SpanLaneBuilder& lane, const WorkerPhase& phase) {
                          lane.add({phase.range, nameOf(phase.name), Category::GcPhase},
                                   std::array{Field::integer(m_gc, phase.gcId)});
                      });
        writeByThread(m_jvm.compilations, "compilations", "Compiling",
                      [this](SpanLaneBuilder& lane, const Compilation& each) { addCompilation(lane, each); });
    }

    const Jvm& m_jvm;
    JvmThreadRows& m_rows;
    TimeRange m_shown;
    LaneSetBuilder& m_lanes;
    NameTable& m_names;
    LaneGroupId m_group;
    NameId m_gc = m_names("GC");
    NameId m_cause = m_names("GC cause");
    std::array<NameId, 2> m_pauseSizes{m_names("Heap before"), m_names("Heap after")};
    std::array<NameId, 2> m_cycleSizes{m_names("Heap before its cycle"), m_names("Heap after its cycle")};
    NameId m_method = m_names("Method");
    NameId m_compileId = m_names("Compile id");
    NameId m_level = m_names("Level");
    NameId m_compiler = m_names("Compiler");
    NameId m_code = m_names("Code");
    /// By JvmTextId, once looked up.
    std::vector<NameId> m_textNames = std::vector<NameId>(m_jvm.texts.size());
    std::vector<NameId> m_shortMethodNames = m_textNames;
};

} // namespace

void addJvmLanes(Trace& trace, std::shared_ptr<ChunkStore> store, const std::stop_token& stop)
{
    if (trace.jvms.empty())
        return;
    if (!store)
        store = std::make_shared<MemoryStore>();
    trace.storage.push_back(store);
    LaneSetBuilder lanes(*store);
    NameTable names(trace.names);
    std::vector<JvmOnTimeline> placed;
    for (const auto& jvm : trace.jvms) {
        const LaneGroup group = groupFor(*jvm);
        const LaneGroupId id = lanes.addGroup(group);
        if (jvm->clock.isPlaced())
            placed.push_back({*jvm, id, group.key, JvmThreadRows(trace, *jvm)});
    }
    readJavaApplications(trace, placed, lanes, names, *store, stop);
    for (JvmOnTimeline& jvm : placed)
        JvmLaneWriter(jvm, trace.extent, lanes, names).write();

    const std::size_t firstGroup = trace.laneGroups.size();
    lanes.appendTo(trace, Taking::Final);
    for (const JvmOnTimeline& jvm : placed)
        trace.laneGroups[firstGroup + indexOf(jvm.group)].members = jvm.rows.members();
    store->flush();
}

} // namespace stallview::jvm
