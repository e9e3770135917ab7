#pragma once

#include "core/model/jvm_events.h"
#include "core/model/jvm_settings.h"
#include "core/model/recording_part.h"

#include <QStringList>

#include <map>
#include <span>

namespace stallview {

enum class JvmRole : std::uint8_t { Application, GcWorker, ConcurrentGc, Compiler, VmThread, VmService };

enum class Collector : std::uint8_t { Unknown, Serial, Parallel, Cms, G1, Zgc, Shenandoah, Epsilon };

/// The time that some ranges cover, counted once where they overlap. A query is two searches.
class Coverage {
public:
    /// Ranges must come in order of their begin.
    void add(TimeRange range);
    void reserve(std::size_t ranges);
    Duration within(TimeRange range) const { return before(range.end) - before(range.begin); }
    /// Sorted and apart.
    const std::vector<TimeRange>& ranges() const { return m_ranges; }

private:
    Duration before(Time time) const;

    std::vector<TimeRange> m_ranges;
    std::vector<Duration> m_coveredBefore;
};

struct JvmThread {
    /// The full Java name or, for a thread that only the kernel trace shows, the kernel's.
    QString name;
    /// As the JVM sees it: in a container, the tid in its pid namespace.
    Tid osTid = Tid::Unknown;
    /// OpenJ9 has no VM thread: the thread that asks for a collection leads it.
    JvmRole role = JvmRole::Application;
    /// Unknown without a kernel trace, or when the thread is not in it.
    ThreadId kernelThread = ThreadId::Unknown;
};

/// How the JVM's timestamps were put on the trace's clock.
struct ClockFit {
    enum class Method : std::uint8_t {
        OwnClock,  ///< there is no kernel trace, so the times are as recorded
        WallClock, ///< both recordings state the time of day, and nothing finer was found
        Threads,   ///< shifted until the JVM's events fall where their threads were on a CPU
        Manual,    ///< the user's offset
        Unplaced,  ///< nothing fits; the times are as recorded and must not be drawn beside the trace's
    };

    Method method = Method::OwnClock;
    /// A recorded time t became t + offset + rate * (t - pivot).
    Duration offset{};
    double rate = 0;
    Time pivot;
    /// How far an event may be from its true place, either way.
    std::optional<Duration> uncertainty;
    /// One plain sentence on the evidence, or on why nothing fits.
    QString explanation;

    bool isPlaced() const { return method != Method::Unplaced; }
    Duration shiftAt(Time recorded) const;
};

/// What the recorded timestamps count from.
enum class JvmTimeBase : std::uint8_t {
    Epoch,
    LocalTime, ///< the time of day in an unknown zone, read as if it were UTC
    Uptime,    ///< the JVM's start, or some other moment, stands at the epoch
    None,      ///< a log without timestamps: its pauses are laid end to end
};

/// Where a chunk of a flight recording lies, so that its other events can be read when they are wanted.
struct FlightChunk {
    QString file;
    std::size_t offset = 0;
    std::size_t size = 0;
    /// With the range, it puts the chunk's ticks on the timeline. Copies of a chunk share it.
    std::int64_t startTicks = 0;
    TimeRange range;
    bool isDamaged = false;
};

/// What a flight recording kept of one type of event.
struct FlightEventSetting {
    /// Shorter events were left out. It is the highest that was ever set.
    Duration threshold{};
    /// Whether only a sample of the longer ones may have been kept.
    bool isThrottled = false;

    /// Leaves out what either does.
    FlightEventSetting with(FlightEventSetting other) const
    {
        return {std::max(threshold, other.threshold), isThrottled || other.isThrottled};
    }
};

/// One run of one JVM, from all the files that tell of it. Every vector of events is sorted by begin or time, and
/// is on the trace's clock if clock.isPlaced(). Events may lie outside Trace::extent.
struct Jvm {
    /// For people, and unique within the trace: "OrderService (pid 231)".
    QString name;
    /// "OpenJDK 64-Bit Server VM 17.0.19". May be empty.
    QString version;
    /// HotSpot has a collector, and OpenJ9 a policy such as "gencon".
    Collector collector = Collector::Unknown;
    QString gcPolicy;
    JvmSettings settings;
    QStringList files;
    std::vector<RecordingPart> parts;
    /// In any order, and with copies. distinctChunks() has each once.
    std::vector<FlightChunk> chunks;
    /// As the JVM sees it, and as the kernel trace does.
    Tid pid = Tid::Unknown;
    Tid kernelPid = Tid::Unknown;
    HostId host{};

    JvmTimeBase timeBase = JvmTimeBase::Epoch;
    ClockFit clock;
    /// What the files cover. It holds every event.
    TimeRange extent;
    /// Whether its log ends after the start of a pause, whose length is then unknown.
    bool endsInPause = false;

    /// With a kernel trace: every thread of the process, even those that no JVM file names.
    std::vector<JvmThread> threads;

    /// Stops never overlap. Every pause lies in exactly one.
    std::vector<JvmStop> stops;
    std::vector<GcPause> pauses;
    /// In no order but that of each pause's own; see phasesIn().
    std::vector<PausePhase> pausePhases;
    /// Those of different threads overlap, and any may overlap a stop.
    std::vector<AllocationStall> allocationStalls;
    std::vector<Collection> collections;
    /// They may nest, and a young and an old collection's may overlap.
    std::vector<ConcurrentPhase> concurrentPhases;
    std::vector<WorkerPhase> workerPhases;
    std::vector<HeapReading> heap;
    std::vector<Time> classUnloads;

    std::vector<RegionEvent> regionEvents;
    /// One more than the highest region number.
    std::uint32_t regionCount = 0;
    std::optional<std::int64_t> regionBytes;

    /// Those of different compiler threads overlap.
    std::vector<Compilation> compilations;
    std::vector<CompilationFailure> compilationFailures;
    std::vector<Deoptimization> deoptimizations;
    std::vector<CompilerCounters> compilerCounters;
    /// When a compiler found no room for its code.
    std::vector<Time> codeCacheFull;

    /// What the recording was set to hold. Where a flag is false, having no such events says nothing.
    struct Recorded {
        /// Whether every pause is there on its own, rather than only in its collection's totals.
        bool pauses = false;
        /// Whether the collections are there, if only with their totals.
        bool collections = false;
        bool allocationStalls = false;
        bool evacuationFailures = false;
        bool compilations = false;
        bool compilationFailures = false;
        bool deoptimizations = false;
        bool classUnloads = false;
        /// GC lines were lost or unreadable, so counts and totals are too low, and throughput is too high.
        bool isIncomplete = false;
        /// Shorter compilations were left out.
        Duration compilationThreshold{};
        /// The types of JFR event that were switched on, by name, such as "jdk.JavaMonitorEnter".
        std::map<QString, FlightEventSetting> flightEvents;

        /// Keeps what either has, and the higher threshold.
        void add(const Recorded& other);
    } recorded;

    /// For totals at a cost that does not grow with the number of events.
    struct Covered {
        Coverage stops;
        Coverage pauses;
        /// When at least one thread was stalled. Pacing is left out, having no exact place in time.
        Coverage allocationStalls;
    } covered;

    QStringList texts{QString()};

    /// "G1", "gencon", or empty.
    QString collectorName() const;
    /// Whether the collector copies while the application runs, and so stalls single threads instead of failing.
    bool copiesConcurrently() const { return collector == Collector::Zgc || collector == Collector::Shenandoah; }
    QString laneGroupKey() const { return "jvm/" + name; }
    QString text(JvmTextId id) const { return texts.value(static_cast<qsizetype>(id)); }
    std::span<const GcPause> pausesIn(const JvmStop& stop) const
    {
        return std::span(pauses).subspan(stop.firstPause, stop.pauseCount);
    }
    /// In order of time, and each before its parts.
    std::span<const PausePhase> phasesIn(const GcPause& pause) const
    {
        return std::span(pausePhases).subspan(pause.firstPhase, pause.phaseCount);
    }
    /// Null if the files do not tell of it.
    const Collection* collectionOf(const GcPause& pause) const
    {
        return indexOf(pause.collection) < collections.size() ? &collections[indexOf(pause.collection)] : nullptr;
    }
    /// It gives the stop its name and its GC id. Null if the stop holds no pause.
    const GcPause* longestPauseIn(const JvmStop& stop) const;
    std::optional<GcId> gcIdOf(const JvmStop& stop) const;
    /// The name of the stop's longest pause, else its operation, else "Safepoint".
    QString stopName(const JvmStop& stop) const;
    /// Null for JvmThreadId::Unknown.
    const JvmThread* thread(JvmThreadId id) const
    {
        return indexOf(id) < threads.size() ? &threads[indexOf(id)] : nullptr;
    }
    ThreadId kernelThread(JvmThreadId id) const;
    /// The threads with the role that are in the kernel trace.
    std::vector<ThreadId> kernelThreads(JvmRole role) const;
    /// The part of this JVM that a range of the trace stands for: all of it, when it could not be placed.
    TimeRange scope(TimeRange range) const { return clock.isPlaced() ? range : extent; }
};

/// "GC worker", "compiler".
QString roleName(JvmRole role);
/// "Allocation stall", "Pacing".
QString stallKindName(AllocationStall::Kind kind);
/// "String.indexOf" for "java.lang.String.indexOf(int, int)".
QString shortMethodName(const QString& method);
/// As the command line spells it: "threads", "wall-clock".
QString clockMethodName(ClockFit::Method method);

/// The events that overlap the range, of events that are sorted and never overlap each other, such as stops.
template <class Event>
std::span<const Event> eventsOverlapping(const std::vector<Event>& events, TimeRange range)
{
    const auto first = std::partition_point(events.begin(), events.end(), [&](const Event& event) {
        return event.range.end <= range.begin && event.range.begin < range.begin;
    });
    return {first, std::partition_point(first, events.end(),
                                        [&](const Event& event) { return event.range.begin < range.end; })};
}

/// The events in the range, of events that are sorted by a member `time`.
template <class Event>
std::span<const Event> eventsDuring(const std::vector<Event>& events, TimeRange range)
{
    const auto first = std::partition_point(events.begin(), events.end(),
                                            [&](const Event& event) { return event.time < range.begin; });
    return {first,
            std::partition_point(first, events.end(), [&](const Event& event) { return event.time < range.end; })};
}

} // namespace stallview
