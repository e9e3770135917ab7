#pragma once

#include "core/model/ids.h"
#include "core/model/packed_optional.h"
#include "core/model/saturated_sum.h"
#include "core/model/time.h"

#include <QString>

#include <optional>
#include <vector>

namespace stallview {

/// A position in Jvm::texts. It keeps the numerous kinds of event small.
enum class JvmTextId : std::uint32_t { None = 0 };

/// A position in Jvm::threads.
enum class JvmThreadId : std::uint32_t { Unknown = 0xffffffff };

/// The JVM's own number for a collection, as in "GC(7)". OpenJ9 has none: there it is the cycle's element id.
using GcId = std::int64_t;

/// What the JVM measured over a pause, for all of its threads: "User=7.1s Sys=18.9s Real=7.6s". Good to 10 ms.
struct GcCpuTimes {
    Duration user{};
    Duration system{};
    Duration real{};
};

/// A position in Jvm::collections.
enum class CollectionId : std::uint32_t { Unknown = 0xffffffff };

using PackedBytes = PackedOptional<std::int64_t>;

/// A step of the collector's work within one pause.
struct PausePhase {
    /// From the pause's begin. Absent where a log gives only the length.
    PackedOptional<Duration> offset;
    Duration length{};
    JvmTextId name = JvmTextId::None;
    /// 0 for the outermost. Any other is a part of the last phase before it that has a lower level.
    std::uint8_t level = 0;
    /// Whether the length is the mean of the workers' times in it, which need not be in one piece.
    bool isWorkerMean = false;
};

/// What a pause or a collection is, where the program must know. Their names are for people only.
enum class GcType : std::uint8_t {
    Other,
    Young,
    Mixed,
    Full,
    OldCycle, ///< a cycle of generational Shenandoah that marks the old generation
    Unnamed,  ///< the source has not said, so its name is a stand-in
};

/// A time for which the collector kept the application's threads stopped.
struct GcPause {
    TimeRange range;
    PackedOptional<GcId> gcId;
    /// "Pause Young (Normal)", "Pause Remark", "scavenge".
    QString name;
    std::optional<GcCpuTimes> cpuTimes;
    GcType type = GcType::Other;
    /// See Jvm::phasesIn().
    std::uint32_t firstPhase = 0;
    std::uint32_t phaseCount = 0;
    /// Set once the JVM is finished.
    CollectionId collection = CollectionId::Unknown;
};

/// A time for which the application stood still, for whatever reason.
struct JvmStop {
    /// From asking the threads to stop until letting them go.
    TimeRange range;
    /// The first part of `range`, spent waiting for the threads to stop.
    std::optional<Duration> timeToSafepoint;
    /// "G1CollectForAllocation", "ThreadDump". Empty when the source does not say.
    QString operation;
    /// False when only the GC pause is known: `range` is then the pause's, and the real stop was a little longer.
    bool isSafepoint = true;
    /// The GC pauses inside; see Jvm::pausesIn().
    std::uint32_t firstPause = 0;
    std::uint32_t pauseCount = 0;
};

/// A time for which a concurrent collector held up one thread, because it could not free memory fast enough.
struct AllocationStall {
    enum class Kind : std::uint8_t {
        Allocation, ///< ZGC: the thread waited for a free page
        Relocation, ///< ZGC: the thread waited for an object to be moved
        Pacing,     ///< Shenandoah: the sum of the thread's many short delays during one cycle
    };

    /// For pacing, the time over which the delays added up: the JVM does not say when each one was.
    TimeRange range;
    JvmThreadId thread = JvmThreadId::Unknown;
    Kind kind = Kind::Allocation;
    /// For pacing, how much of `range` the thread was held.
    Duration paced{};

    Duration length() const { return kind == Kind::Pacing ? paced : range.length(); }
};

/// What a source may say about a collection. Times are in nanoseconds.
enum class GcStatistic : std::uint8_t {
    /// The part of the pauses that the collector reports as its own work.
    CollectorTime,
    MarkTime,
    ObjectsMarked,
    ObjectsScanned,
    BytesScanned,
    SweepTime,
    CompactTime,
    ObjectsMoved,
    BytesMoved,
    CopyTime,
    /// What ZGC freed. The heap shrinks by less, because the application allocates meanwhile.
    BytesReclaimed,
    ClassUnloadTime,
    ClassLoaderCandidates,
    ClassLoadersUnloaded,
    ClassesUnloaded,
    AnonymousClassesUnloaded,
    UnloadQuiesceTime,
    UnloadSetupTime,
    UnloadScanTime,
    UnloadPostTime,
    WorkPacketOverflows,
    PacketsAtOverflow,
    DirectObjectOverflows,
    Fixups,
    FixupTime,
    Quanta,
    QuantaTime,
    LongestQuantum,
    LongestExclusiveAccess,
    NondeterministicSweepRegions,
    LongestNondeterministicSweep,
    FinalizersEnqueued,
    StallTime,
    /// Not reported by the JVM: worked out from its worker phases.
    DerivedIdleTime,
};

inline constexpr std::size_t gcStatisticCount = indexOf(GcStatistic::DerivedIdleTime) + 1;

/// Holds only the statistics that the source carries.
class GcStatistics {
public:
    std::optional<std::int64_t> value(GcStatistic statistic) const;
    /// Adds to the value so far or, for a Longest... statistic, keeps the larger.
    void add(GcStatistic statistic, std::int64_t value);
    void add(GcStatistic statistic, Duration time) { add(statistic, time.count()); }
    /// An absent value adds nothing, and leaves the statistic absent.
    template <class Value>
    void add(GcStatistic statistic, const std::optional<Value>& value)
    {
        if (value)
            add(statistic, *value);
    }
    void add(const GcStatistics& other);
    /// Takes from the other only what is absent here.
    void fillFrom(const GcStatistics& other);

private:
    std::vector<std::pair<GcStatistic, std::int64_t>> m_values;
};

/// The bytes in use in one generation, around a collection.
struct GenerationUse {
    PackedBytes before;
    PackedBytes after;
};

/// What a collection found outside the heap's total, and did to the generations.
struct CollectionSpaces {
    GenerationUse young;
    /// With G1's humongous objects.
    GenerationUse old;
    /// In use afterwards. Before JDK 8, the permanent generation.
    PackedBytes metaspace;
    /// Moved from the young generation to the old. Absent where that cannot be told from the old one's own changes.
    PackedBytes promoted;

    /// Takes from the other only what is absent here.
    void fillFrom(const CollectionSpaces& other);
};

/// One cycle of the collector, with its concurrent work. It may have several pauses, or share one.
struct Collection {
    TimeRange range;
    PackedOptional<GcId> gcId;
    /// The source's name for it: "G1New", "Young", "scavenge".
    QString kind;
    QString cause;
    /// Whether it covers the whole heap, rather than the young generation or some regions.
    bool isGlobal = false;
    /// Whether it ran out of room for the objects that it was copying: "To-space exhausted", "promotion failed".
    bool evacuationFailed = false;
    GcType type = GcType::Other;
    PackedOptional<Duration> pauseTotal;
    PackedOptional<Duration> longestPause;
    PackedBytes usedBefore;
    PackedBytes usedAfter;
    PackedBytes committed;
    CollectionSpaces spaces;
    GcStatistics statistics;
    /// Why the heap was compacted, or why that was prevented.
    JvmTextId compactReason = JvmTextId::None;
    /// Why the heap was fixed up for walking.
    JvmTextId fixupReason = JvmTextId::None;

    bool isFull() const { return type == GcType::Full; }
    /// Adds to its total, of which `longest` was in one piece.
    void addPauseTime(Duration time, Duration longest);
};

/// Work that the collector does while the application runs.
struct ConcurrentPhase {
    TimeRange range;
    std::optional<GcId> gcId;
    QString name;
    JvmThreadId thread = JvmThreadId::Unknown;
};

/// One worker's share of a parallel phase. A worker's phases may nest.
struct WorkerPhase {
    TimeRange range;
    GcId gcId = 0;
    JvmTextId name = JvmTextId::None;
    JvmThreadId thread = JvmThreadId::Unknown;
    /// Whether the worker has run out of work, and waits for the others.
    bool isWaiting = false;
};

struct HeapReading {
    enum class When : std::uint8_t { BeforeGc, AfterGc, Periodic };

    Time time;
    /// In bytes.
    std::int64_t used = 0;
    PackedBytes committed;
    When when = When::Periodic;
};

/// What a heap region is used for, where the program must know. The collectors' names for it differ.
enum class RegionKind : std::uint8_t {
    Other,
    Free,
    Uncommitted, ///< free, and not part of the heap
    Eden,
    Survivor,
    Old, ///< or, without generations, any region of ordinary objects
    Pinned,
    HumongousStart,
    HumongousRest,
    Archive,
    OpenArchive,
    CollectionSet,
    Trash,
};

constexpr bool isFree(RegionKind kind)
{
    return kind == RegionKind::Free || kind == RegionKind::Uncommitted;
}

struct RegionType {
    /// The collector's own: "Eden", "Empty Committed".
    JvmTextId name = JvmTextId::None;
    RegionKind kind = RegionKind::Other;

    bool isKnown() const { return name != JvmTextId::None; }
};

/// From `time` on, until its next event, a heap region is in this state.
struct RegionEvent {
    Time time;
    std::uint32_t region = 0;
    /// In bytes, at `time`. Zero for a region that is about to be filled.
    std::uint32_t used = 0;
    RegionType type;
    /// The type until now, where the source says so.
    RegionType previousType;
    /// Whether it belongs to a listing of all regions, rather than telling of a change.
    bool isSnapshot = false;
};

struct Compilation {
    TimeRange range;
    std::uint32_t compileId = 0;
    /// "java.lang.String.indexOf(int, int)".
    JvmTextId method = JvmTextId::None;
    /// "c1", "c2" or "jvmci". Recorded from JDK 17 on.
    JvmTextId compiler = JvmTextId::None;
    JvmThreadId thread = JvmThreadId::Unknown;
    std::uint32_t codeBytes = 0;
    std::uint32_t inlinedBytes = 0;
    std::uint8_t level = 0;
    bool succeeded = true;
    bool isOsr = false;
};

/// A failure may have no Compilation with its id, and a failed Compilation no failure.
struct CompilationFailure {
    Time time;
    std::uint32_t compileId = 0;
    JvmTextId message = JvmTextId::None;
    JvmThreadId thread = JvmThreadId::Unknown;
};

struct Deoptimization {
    Time time;
    std::uint32_t compileId = 0;
    JvmTextId method = JvmTextId::None;
    JvmTextId compiler = JvmTextId::None;
    JvmTextId reason = JvmTextId::None;
    JvmTextId action = JvmTextId::None;
    JvmThreadId thread = JvmThreadId::Unknown;
    std::optional<std::int32_t> line;
    /// A frame a line, the innermost first.
    JvmTextId stack = JvmTextId::None;
};

/// Totals since the JVM started. They are recorded even when single compilations are not.
struct CompilerCounters {
    Time time;
    std::int64_t compilations = 0;
    std::int64_t bailouts = 0;
    std::int64_t invalidated = 0;
    std::int64_t osr = 0;
    std::int64_t codeBytes = 0;
    Duration timeSpent{};
};

} // namespace stallview
