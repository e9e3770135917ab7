#pragma once

#include "core/model/diagnostic.h"
#include "core/model/io.h"
#include "core/model/lane.h"
#include "core/model/lock_call.h"
#include "core/model/memory_use.h"
#include "core/model/network.h"
#include "core/model/recording_part.h"
#include "core/model/samples.h"
#include "core/model/symbol_search.h"
#include "core/model/tracer.h"
#include "core/model/track.h"

#include <QStringList>

namespace stallview {

struct Jvm;
class EventSource;

/// Who made a blocked thread runnable. A wake-up inside an interrupt belongs to that, not to the thread under it.
enum class Waker : std::uint8_t { Unknown, Thread, Timer, Disk, Network, Interrupt };

/// One scheduling event in a thread's life.
struct SchedMark {
    enum class Kind : std::uint8_t {
        Run,     ///< switched in on `cpu`
        Wake,    ///< woken or forked onto the queue of `cpu`, where its WaitCpu interval begins
        Migrate, ///< moved to the queue of `cpu`
        Block,   ///< blocked in a system call on a file that the trace names
        Relay,   ///< the Wake that follows came by way of a thread that serves interrupts, such as ksoftirqd
        Due,     ///< the Wake that follows came from a timer that a thread had set, and that was due at dueTime()
    };

    Time time;
    std::uint32_t argument = 0;
    CpuId cpu = CpuId::Unknown;
    Kind kind = Kind::Run;
    Waker waker = Waker::Unknown;

    /// For Run. Kernel priority minus 100: 20 is normal, and real-time is negative.
    int priority() const { return static_cast<std::int8_t>(argument); }
    /// For Run: how far into the wait before it sched_wakeup came, if it did. Only from then on is a woken thread in a
    /// run queue. It is exact up to 8 ms, in microseconds up to 8 s, and unknown beyond.
    std::optional<Duration> queuedAfter() const
    {
        // Above the priority lie a bit for the unit, and a count plus one.
        const std::int64_t count = std::int64_t{argument >> 9U} - 1;
        return count < 0 ? std::nullopt : std::optional((argument >> 8U & 1U) != 0 ? count * 1us : count * 1ns);
    }
    static SchedMark run(Time time, CpuId cpu, int priority, std::optional<Duration> queuedAfter = std::nullopt)
    {
        std::uint32_t argument = std::uint8_t(std::clamp(priority, -128, 127));
        if (queuedAfter && *queuedAfter <= 8ms)
            argument |= std::uint32_t(queuedAfter->count() + 1) << 9U;
        else if (queuedAfter && *queuedAfter <= 8s)
            argument |= std::uint32_t(*queuedAfter / 1us + 1) << 9U | 1U << 8U;
        return {time, argument, cpu, Kind::Run};
    }
    /// For Wake by Waker::Thread, and for Relay.
    ThreadId wakerThread() const { return static_cast<ThreadId>(argument); }
    /// For Wake by any other waker, the IRQ or softirq if known. For Block, the file.
    NameId name() const { return static_cast<NameId>(argument); }
    /// For Due. The argument is the timer's delay as a float, which has the range for any.
    Time dueTime() const { return time - Duration(static_cast<std::int64_t>(std::bit_cast<float>(argument))); }
    static SchedMark due(Time woken, Time due, CpuId cpu)
    {
        return {woken, std::bit_cast<std::uint32_t>(static_cast<float>((woken - due).count())), cpu, Kind::Due};
    }

    bool operator==(const SchedMark&) const = default;
};

/// From `time` on, until the next, the CPU runs this thread, ThreadId::Idle or ThreadId::Unknown.
struct CpuTurn {
    Time time;
    ThreadId thread = ThreadId::Unknown;
    Tid tid = Tid::Unknown;

    bool operator==(const CpuTurn&) const = default;
};

/// From `time` on, until the next, this is what is known to wait for the CPU.
struct CpuQueue {
    Time time;
    std::uint32_t waitingThreads = 0;
    /// A bit for each softirq vector that is raised but not yet served. Entry clears it; so do lost events.
    std::uint32_t raisedSoftirqs = 0;

    bool operator==(const CpuQueue&) const = default;
};

struct Thread {
    Tid tid = Tid::Unknown;
    Tid pid = Tid::Unknown;
    HostId host{};
    /// The last name that it had, or its full Java name.
    QString name;
    /// Its tid in its innermost pid namespace, when that is not the root namespace.
    Tid namespaceTid = Tid::Unknown;
    Track states;
    Column<SchedMark> marks;
    std::vector<LaneId> lanes;
    /// The process that forked it or, for one older than the trace, its parent in the statedump. Some tracers give the
    /// forking thread instead. ProcessTree tells which bearer of the number is meant.
    Tid parent = Tid::Unknown;
    /// The innermost.
    PidNamespace pidNamespace = PidNamespace::Unknown;

    /// False for a thread that no scheduler event tells of, and which has only its lanes.
    bool hasStates() const { return states.parts().tail != nullptr; }

    /// The mark of that kind at exactly that time, or null. The search begins at `from`, if that is given.
    const SchedMark* markAt(SchedMark::Kind kind, Time time, std::optional<std::size_t> from = std::nullopt) const;
    /// The last mark of that kind up to and including `until`, and later than `after`, or null.
    const SchedMark* lastMark(SchedMark::Kind kind, Time until, Time after = Time::min()) const;
};

struct Cpu {
    int number = 0;
    HostId host{};
    Track states;
    Column<CpuTurn> turns;
    Column<CpuQueue> queue;
    /// Where its events were lost, unreadable or not recorded. Sorted and apart; the state there is unknown.
    std::vector<TimeRange> gaps;

    ThreadId threadAt(Time time) const;
};

/// The kinds of event that were recorded on a host. Without wake-ups, blocked time includes waiting for a CPU.
struct Recorded {
    bool switches = false;
    bool wakeups = false;
    bool wakers = false;
    bool syscalls = false;
    bool irqs = false;
    bool softirqs = false;
    bool statedump = false;
    /// Without these, a waiting thread may have moved to another CPU's queue unseen.
    bool migrations = false;

    /// Whether time in the state can be told from the rest. If not, its total is not known, rather than zero.
    bool shows(State state) const;

    bool operator==(const Recorded&) const = default;
};

struct EventCount {
    QString name;
    std::uint64_t count = 0;

    bool operator==(const EventCount&) const = default;
};

/// Everything known about a recording. Once shared it is immutable, so any thread may read it.
struct Trace {
    static constexpr std::size_t eventTimeStep = 1024;

    QString title;
    /// What was opened, as absolute paths.
    QStringList paths;
    /// The name under which format 1 filed the bookmarks of what was opened, so it must never change.
    QString identity;
    /// The tracer's traces. Each JVM has its own parts.
    std::vector<RecordingPart> parts;
    Tracer tracer = Tracer::Lttng;
    TraceClock clock = TraceClock::TimeOfDay;

    /// From the first event to the last. While loading, the end is an estimate.
    TimeRange extent;
    /// Empty unless this is a cut, or only a range was opened. Outside it, no state is recorded.
    TimeRange keptRange;
    /// Set while loading: nothing is known yet from here on.
    std::optional<Time> loadedUntil;

    QStringList hosts;
    /// By host and number.
    std::vector<Cpu> cpus;
    /// In order of first appearance, so a ThreadId holds from one snapshot to the next. No idle tasks.
    std::vector<Thread> threads;
    std::vector<std::shared_ptr<const Jvm>> jvms;
    /// In order of first appearance, as the threads are.
    std::vector<Lane> lanes;
    std::vector<LaneGroup> laneGroups;
    std::vector<SampleSet> sampleSets;
    Io io;
    Network network;
    MemoryUse memory;
    /// Of all hosts, in time order.
    Column<LockCall> lockCalls;
    CallStacks stacks;
    std::vector<SymbolSearch> symbolSearches;

    std::uint64_t events = 0;
    std::uint64_t lostEvents = 0;
    /// False where the recording does not say how many were lost, so that there may be more.
    bool countsLostEvents = false;
    std::vector<EventCount> eventCounts;
    /// The time of events 0, eventTimeStep, 2 * eventTimeStep and so on, in time order.
    Column<Time> eventTimes;
    /// What its format's reader noted in order to find the events of a time again. Only that reader knows the layout.
    std::vector<std::uint64_t> eventIndex;
    /// Where the events can be decoded again. Null when only JVM files were opened.
    std::shared_ptr<const EventSource> eventSource;

    /// In the order of `hosts`.
    std::vector<Recorded> recordedByHost;
    std::vector<Diagnostic> diagnostics;

    QStringList names;
    /// Of the system calls that the tracer has no name for, which go by their numbers.
    std::vector<NameId> numberedCalls;
    std::array<std::vector<Activity>, stateCount> activities;
    /// Keeps alive the memory that the columns point into.
    std::vector<std::shared_ptr<const void>> storage;

    /// False for JVM files or user-space events alone, which tell nothing of CPUs or of threads' states.
    bool hasKernelTrace() const { return !cpus.empty(); }

    /// What to look at unless the user chooses: the kept range, or else everything up to and with the last event.
    TimeRange mainRange() const
    {
        const TimeRange all{extent.begin, extent.end + 1ns};
        return keptRange.overlaps(all) ? keptRange.clippedTo(all) : all;
    }

    const Thread& thread(ThreadId id) const { return threads[indexOf(id)]; }
    const Cpu& cpu(CpuId id) const { return cpus[indexOf(id)]; }
    const Lane& lane(LaneId id) const { return lanes[indexOf(id)]; }
    QString name(NameId id) const { return names.value(static_cast<qsizetype>(id)); }
    Activity activity(Label label) const
    {
        const std::vector<Activity>& known = activities[indexOf(label.state())];
        return label.position() < known.size() ? known[label.position()] : Activity{label.state()};
    }

    Recorded recordedOn(HostId host) const;
    Recorded recordedFor(ThreadId id) const { return isThread(id) ? recordedOn(thread(id).host) : Recorded(); }
    /// What at least one host recorded.
    Recorded recordedAnywhere() const;
    /// What every host with kernel events recorded, as a total over hosts needs.
    Recorded recordedEverywhere() const;

    /// The activity's particulars in words, such as "read" or "sleeping in futex". May be empty.
    QString detail(Label label) const;
    /// "CPU 3", after the host's name when there are several.
    QString cpuName(CpuId id) const;
    /// "java (231)", "idle" or "unknown".
    QString threadName(ThreadId id) const;
    /// For a Wake mark: the thread's name, "timer", "disk", "network", the interrupt's name or "unknown".
    QString wakerName(const SchedMark& wake) const;
    /// Every thread that had the tid, oldest first.
    std::vector<ThreadId> threadsWithTid(Tid tid) const;
};

using TracePtr = std::shared_ptr<const Trace>;

/// "TIMER" for vector 1.
QString softirqName(unsigned vector);

} // namespace stallview
