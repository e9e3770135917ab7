#include "core/jvm/logs/jdk8_runs.h"

#include "core/jvm/gc_phases.h"
#include "core/jvm/logs/unified_stalls.h"

#include <utility>

namespace stallview::jvm {
namespace {

GcType gcTypeOf(Jdk8Role role)
{
    return role == Jdk8Role::Young   ? GcType::Young
           : role == Jdk8Role::Mixed ? GcType::Mixed
           : role == Jdk8Role::Full  ? GcType::Full
                                     : GcType::Other;
}

const QString& pauseNameOf(const Jdk8Record& record)
{
    // In the order of Jdk8Role.
    static const QString names[]{
        "Pause Young",  "Pause Incremental GC",         "Pause Mixed",  "Pause Full", "Pause Initial Mark",
        "Pause Remark", "Pause Initial Mark or Remark", "Pause Cleanup"};
    return indexOf(record.role) < std::size(names) ? names[indexOf(record.role)] : *record.label;
}

} // namespace

void Jdk8Runs::noteHeader(bool startsRun)
{
    if (startsRun) {
        closeRun();
        m_unstamped = {};
        m_startsRun = true;
    }
    m_hasHeader = true;
}

void Jdk8Runs::add(const Jdk8Record& record)
{
    LogRun* run = runAt(record.stamp);
    if (!run)
        return;
    Jvm& jvm = run->recording.jvm;
    const bool isPause = record.role != Jdk8Role::Concurrent;
    const Duration length = isPause || jvm.timeBase != JvmTimeBase::None ? record.length : 0ns;
    const TimeRange range = record.isStampedAtEnd ? run->endingNow(length) : run->beginningNow(length);

    Collection& collection = record.role <= Jdk8Role::Full ? addCollection(record, range) : cycleFor(record, range);
    collection.evacuationFailed |= record.evacuationFailed;
    if (record.role <= Jdk8Role::Full)
        collection.spaces = record.spaces;
    if (record.heap)
        run->noteHeap(collection, range, *record.heap);
    if (isPause) {
        collection.addPauseTime(length, length);
        jvm.pauses.push_back({range, std::nullopt, pauseNameOf(record), std::nullopt, gcTypeOf(record.role)});
        givePhasesToLastPause();
        m_pauseWithoutStop = range;
        return;
    }
    const QString name = "Concurrent " + QString(*record.label).remove("-end").replace('-', ' ');
    if (const std::optional<GcStatistic> statistic = statisticOfPhase(name))
        collection.statistics.add(*statistic, record.length);
    jvm.concurrentPhases.push_back({range, std::nullopt, name});
}

Collection& Jdk8Runs::addCollection(const Jdk8Record& record, TimeRange range)
{
    static const QString kinds[]{"Young", "Incremental", "Mixed", "Full"};
    std::vector<Collection>& collections = m_run->recording.jvm.collections;
    if (record.precedesCycle)
        m_cycle.reset();
    m_awaitsRemark &= record.role != Jdk8Role::Full;
    m_lastCollection = collections.size();
    return collections.emplace_back(Collection{.range = range,
                                               .kind = kinds[indexOf(record.role)],
                                               .cause = *record.label,
                                               .isGlobal = record.role == Jdk8Role::Full,
                                               .type = gcTypeOf(record.role)});
}

Collection& Jdk8Runs::cycleFor(const Jdk8Record& record, TimeRange range)
{
    std::vector<Collection>& collections = m_run->recording.jvm.collections;
    const QString& label = *record.label;
    // Shenandoah's cycle begins with a reset, where CMS's ends with one.
    const bool followsReset =
        std::exchange(m_lastWasReset, label == u"reset" && record.dialect == Jdk8Dialect::Shenandoah);
    // The two take turns.
    m_awaitsRemark = record.role == Jdk8Role::InitialMarkOrRemark && !m_awaitsRemark;
    const bool startsCycle = m_lastWasReset || m_awaitsRemark || record.role == Jdk8Role::InitialMark ||
                             label.startsWith(u"root-region-scan") ||
                             (label.startsWith(u"Pause Init Mark") && !followsReset);
    if (startsCycle || !m_cycle) {
        m_cycle = collections.size();
        return collections.emplace_back(
            Collection{.range = range, .kind = unnamedCycleKind, .isGlobal = true, .type = GcType::Unnamed});
    }
    Collection& cycle = collections[*m_cycle];
    cycle.range = hullOf(cycle.range, range);
    return cycle;
}

void Jdk8Runs::noteHeapOfLastCollection(const HeapChange& heap)
{
    if (!m_lastCollection)
        return;
    Collection& collection = m_run->recording.jvm.collections[*m_lastCollection];
    if (!collection.usedAfter)
        m_run->noteHeap(collection, collection.range, heap);
}

CollectionSpaces* Jdk8Runs::spacesOfLastCollection()
{
    return m_lastCollection ? &m_run->recording.jvm.collections[*m_lastCollection].spaces : nullptr;
}

void Jdk8Runs::notePhase(const Jdk8Phase& row)
{
    if (row.phase.length > 0ns && m_phases.size() < jvm_limits::phasesPerPause)
        m_phases.emplace_back(row.name, row.phase);
}

void Jdk8Runs::givePhasesToLastPause()
{
    if (m_phases.empty() || !m_run)
        return m_phases.clear();
    for (auto& [text, phase] : m_phases) {
        const auto name = m_phaseNames.try_emplace(text);
        if (name.second)
            name.first->second = m_run->recording.intern(logString(text));
        phase.name = name.first->second;
        m_loggedPhases.add(phase);
    }
    m_phases.clear();
    m_loggedPhases.giveToLastPause(m_run->recording.jvm);
}

void Jdk8Runs::noteCpuTimesOfLastPause(const GcCpuTimes& times)
{
    if (m_run && !m_run->recording.jvm.pauses.empty())
        m_run->recording.jvm.pauses.back().cpuTimes = times;
}

bool Jdk8Runs::readPacing(std::string_view line)
{
    if (!m_run)
        return false;
    JvmRecording& recording = m_run->recording;
    if (line.starts_with(pacingHeading))
        return recording.jvm.recorded.allocationStalls = true;
    const std::optional<StallLine> stall =
        recording.jvm.recorded.allocationStalls ? parseStallLine(line) : std::nullopt;
    if (stall)
        addStall(recording, *stall, recording.window.end, Tid::Unknown);
    return stall.has_value();
}

void Jdk8Runs::addStop(const LogStamp& stamp, const StoppedTime& stop)
{
    if (stamp.isTimed() && !runAt(stamp))
        return;
    if (m_run && m_run->recording.jvm.timeBase == JvmTimeBase::None)
        return;
    const std::optional<TimeRange> pause = std::exchange(m_pauseWithoutStop, std::nullopt);
    if (stamp.isTimed())
        m_unstamped.addPlaced(m_run->recording.jvm.stops, stop, m_run->endingNow(0ns).end);
    else if (pause && pause->length() <= stop.total + 1ms)
        m_unstamped.addPlaced(m_run->recording.jvm.stops, stop, pause->end);
    else
        return m_unstamped.add(stop);
    m_run->noteOrderOfStop();
}

LogRun* Jdk8Runs::runAt(LogStamp stamp)
{
    if (m_run && m_run->recording.origin && m_run->recording.jvm.timeBase == JvmTimeBase::Epoch) {
        // Two threads' stamps may be interleaved, leaving a record with one of its two.
        const Time origin = m_run->recording.origin.value_or(Time());
        if (stamp.steady && !stamp.wall)
            stamp.wall = origin + *stamp.steady;
        else if (stamp.wall && !stamp.steady)
            stamp.steady = *stamp.wall - origin;
    }
    if (m_run && !m_run->continuesWith(stamp))
        closeRun();
    if (!m_hasRoom)
        return nullptr;
    if (!m_run) {
        m_run = std::make_unique<LogRun>(stamp);
        m_run->recording.startsRun = std::exchange(m_startsRun, false);
        m_run->recording.jvm.collector = m_collector;
    }
    m_run->advanceTo(stamp);
    return m_run.get();
}

void Jdk8Runs::closeRun()
{
    if (!m_run)
        return;
    Jvm& jvm = m_run->recording.jvm;
    if (jvm.collector == Collector::Unknown)
        jvm.collector = m_collector;
    jvm.settings = std::exchange(m_settings, {});
    // Stopped time can be printed without PrintGC. Only -Xloggc, which turns that on, writes a header.
    jvm.recorded.pauses = jvm.recorded.collections = m_hasHeader || !jvm.collections.empty();
    // G1 always tells of one. The others need PrintGCDetails, which also prints the CPU times.
    jvm.recorded.evacuationFailures =
        jvm.recorded.pauses &&
        (jvm.collector == Collector::G1 ||
         std::ranges::any_of(jvm.pauses, [](const GcPause& pause) { return pause.cpuTimes.has_value(); }));
    if (jvm.timeBase != JvmTimeBase::None) {
        // One that has lost its stop must not be overlaid by those that came before it.
        m_unstamped.finish(jvm.stops, m_pauseWithoutStop ? m_pauseWithoutStop->begin : m_run->recording.window.end);
    }
    m_hasRoom = addLogRecording(m_reading, std::move(m_run->recording));
    m_run.reset();
    m_phaseNames.clear();
    m_unstamped = {};
    m_pauseWithoutStop.reset();
    m_cycle.reset();
    m_lastCollection.reset();
}

JvmReading Jdk8Runs::finish()
{
    if (!m_run && m_reading.recordings.empty() && m_startsRun)
        runAt({});
    closeRun();
    return std::move(m_reading);
}

} // namespace stallview::jvm
