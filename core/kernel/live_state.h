#pragma once

#include "core/kernel/event.h"
#include "core/kernel/io_builder.h"
#include "core/kernel/live_memory.h"
#include "core/kernel/network_builder.h"
#include "core/kernel/vocabulary.h"
#include "core/model/lane_set_builder.h"
#include "core/model/track_builder.h"

#include <deque>

namespace stallview::kernel {

struct LiveCpu;
class Tracker;

inline constexpr int netRxVector = 3;

/// A system call that has been entered and not yet left.
struct OpenSyscall {
    NameId name = NameId::None;
    int descriptor = Event::absent;
    FileEffect fileEffect = FileEffect::None;
    bool maySend = false;
};

/// A system call whose exit some kernels never report. It counts only if that exit comes.
struct UnconfirmedSyscall {
    NameId name = NameId::None;
    Time since;
    /// Whether it is the clone from which a new thread returns.
    bool isInherited = false;
};

/// A kernel thread that does the work of interrupts.
enum class Service : std::uint8_t {
    None,
    Irq,      ///< irq/N-name and napi/name, which serve one device
    Softirqs, ///< ksoftirqd/N and the like, which serve one CPU
};

/// An IRQ or softirq being served.
struct Interrupt {
    State state = State::Irq;
    NameId name = NameId::None;
    /// What a wake-up from inside it is put down to.
    Waker source = Waker::Interrupt;
    /// For an IRQ, where the event tells it.
    int number = Event::absent;
    /// For Waker::Thread: who sent the packets that this softirq delivers within the machine.
    ThreadId sender = ThreadId::Unknown;
    /// False for an IRQ that the trace only numbers, whose name is made up from that.
    bool hasOwnName = true;
};

/// A wake-up, and the thread that passed it on for an interrupt, if any.
struct Wake {
    SchedMark mark;
    ThreadId relay = ThreadId::Unknown;
};

/// A thread while its trace is being read.
struct LiveThread {
    ThreadId id;
    Tid tid;
    HostId host;
    TrackBuilder states;
    OpenSyscall syscall;
    UnconfirmedSyscall unconfirmedSyscall;
    /// Where it runs, waits or last ran.
    LiveCpu* cpu = nullptr;
    int priority = 0;
    bool isCurrent = false;
    bool isExiting = false;
    /// Whether its state rests on no context switch, so that one may yet disprove it.
    bool isTentative = false;
    /// When an event last bore out its state.
    Time evidenceAt;
    /// When it was last switched out, or an event's context named it. A filter by process lets only such events by.
    Time ownEventAt = Time::min();
    /// The first sched_wakeup of its latest wait that had one.
    Time queuedAt = Time::min();
    /// Which count of waiting threads includes it; 0 for none.
    std::uint32_t queueGeneration = 0;
    /// A sched_waking that found it still on its CPU.
    std::optional<SchedMark> earlyWake;
    /// On PREEMPT_RT, a thread can be switched out inside a softirq.
    std::optional<Interrupt> preemptedSoftirq;
    std::optional<Time> diedAt;

    /// False for a thread that only the contexts of events tell of.
    bool hasStates = true;

    Service service = Service::None;
    /// For Service::Irq: disk or network, once its work has shown which, and when that device last called on it.
    Waker device = Waker::Unknown;
    Time deviceAt;

    Tid pid = Tid::Unknown;
    Tid namespaceTid = Tid::Unknown;
    Tid parent = Tid::Unknown;
    PidNamespace pidNamespace = PidNamespace::Unknown;
    /// Whether an unknown namespaceTid means that it is in the root namespace.
    bool isNamespaceKnown = false;
    std::string rawName;
    QString name;
    std::string fileToOpen;
    ColumnBuilder<SchedMark> marks;

    State state() const { return states.label().state(); }
};

/// A CPU while its trace is being read.
struct LiveCpu {
    CpuId id;
    int number;
    HostId host;
    TrackBuilder states;
    /// Null while idle or unknown.
    LiveThread* current = nullptr;
    /// What it does under any interrupts when there is no current thread.
    Activity withoutThread;
    Time turnSince;
    std::vector<Interrupt> interrupts;
    bool isInTimer = false;
    /// When that timer was due, if a thread set it and the trace tells.
    std::optional<Time> timerDue;
    /// The interrupt that has just ended, which may yet wake a thread to do the rest of its work. An IRQ keeps its
    /// number only if its handler asked for its own thread.
    std::optional<Interrupt> justLeft;
    /// The thread whose sending has raised NET_RX, if nothing else has too.
    ThreadId localSender = ThreadId::Unknown;
    /// Its events before this time are not all there.
    Time gapUntil;

    CpuQueue queue;
    std::uint32_t queueGeneration = 1;

    std::vector<TimeRange> gaps;
    ColumnBuilder<CpuTurn> turns;
    ColumnBuilder<CpuQueue> queueHistory;

    bool isIdle() const { return !current && withoutThread.state == State::Idle; }
    bool isTurnKnown() const { return current || isIdle(); }
    /// From when on a later event can still disprove its state.
    Time unconfirmedSince() const { return std::max(states.since(), turnSince); }
};

/// A SampleSet while its trace is being read. Append to it in time order.
struct LiveSamples {
    SampleSet::Kind kind;
    SampleSet::Unit unit;
    ColumnBuilder<Sample> samples;
};

/// What the hosts and trackers of a trace share.
struct LiveTrace {
    ChunkStore& store;
    Time begin;
    Vocabulary words;
    std::deque<LiveThread> threads;
    std::deque<LiveCpu> cpus;
    LaneSetBuilder lanes{store};
    IoBuilder io{store, words};
    LiveMemory memory;
    ColumnBuilder<LockCall> lockCalls;
    NetworkBuilder network;
    CallStacksBuilder stacks{store};
    std::deque<LiveSamples> sampleSets;
    std::vector<Diagnostic> diagnostics;
    std::vector<Tracker*> trackers;

    const LiveThread& thread(ThreadId id) const { return threads[indexOf(id)]; }
    LiveThread& addThreadWithoutStates(HostId host, Tid tid, Tid pid)
    {
        threads.push_back({static_cast<ThreadId>(threads.size()), tid, host, TrackBuilder(begin)});
        threads.back().hasStates = false;
        threads.back().pid = pid;
        return threads.back();
    }
};

} // namespace stallview::kernel
