#pragma once

#include "core/kernel/file_tracker.h"
#include "core/kernel/prev_state.h"
#include "core/kernel/tracker.h"

#include <bitset>

namespace stallview::kernel {

/// An event type with its names already looked up.
struct PreparedType {
    EventKind kind = EventKind::Other;
    FileEffect fileEffect = FileEffect::None;
    bool isNumberedSyscall = false;
    bool maySend = false;
    bool isSigreturn = false;
    /// Whether it enters a numbered call whose exit is not reported if that is sigreturn.
    bool mayHideSigreturn = false;
    bool hasFileTable = false;
    NameId subject = NameId::None;
    /// For the entry of a named system call; made when first needed.
    std::optional<Label> entryLabel;
};

/// Where a tracked event's contexts are, for a kernel's event whose thread no context switch tells.
struct ThreadContextKeys {
    FieldKey tid = FieldKey::None;
    FieldKey pid = FieldKey::None;
    FieldKey namespaceTid = FieldKey::None;
    FieldKey namespacePid = FieldKey::None;
    FieldKey pidNamespace = FieldKey::None;
    FieldKey name = FieldKey::None;
};

/// Things that a sound trace does not hold.
struct Anomalies {
    std::uint64_t missedSwitches = 0;
    std::uint64_t switchesWithoutNext = 0;
    std::uint64_t unknownPrevStates = 0;
    std::uint64_t eventsWithoutCpu = 0;
    std::vector<int> cpusWithoutStream;
    /// Whether, at some time, only the events of some processes were recorded.
    bool wasFiltered = false;
    /// Where tracing was stopped and later started again.
    std::vector<TimeRange> stops;
};

/// Turns the events of one host, in time order, into the states of its CPUs and threads. docs/states.md has the
/// rules. The methods are spread by concern over the provider_*.cpp files.
class StateProvider {
public:
    StateProvider(LiveTrace& trace, HostId id, const HostSetup& host);

    PreparedType prepare(const EventType& type);
    /// Creates the CPUs, once LiveTrace::begin is known.
    void start();

    void handle(const Event& event, PreparedType& type, const char* texts);
    /// Says where the event that has just been handled happened.
    void locate(TrackedEvent& tracked, const Event& event, EventKind kind, const char* texts,
                const ThreadContextKeys& keys);

    /// For a thread that no event has mentioned yet, it is kept until one does.
    void identify(const ThreadIdentity& identity);
    Tid pidOf(int tid);
    /// For a file that no event names. It holds from now on.
    void nameFile(Tid pid, int descriptor, const std::string& path) { m_files.open(pid, descriptor, path); }

    /// The CPU's events in the range are not all there. Call it before any event later than the range's begin.
    void openGap(int cpuNumber, TimeRange range);
    /// The CPU's stream stops here for a while, which is how an unplugged CPU shows.
    void notePause(int cpuNumber);
    /// Nothing at all was recorded in the range. Call it before any event later than the range's begin.
    void noteStop(TimeRange range);
    bool isEveryCpuIdle() const;
    bool declares(EventKind kind) const { return m_declared[indexOf(kind)]; }

    /// From when on the state of a living thread may yet be corrected; the maximum if it is settled.
    Time unconfirmedSince(const LiveThread& thread) const;
    /// Gives up the states that nothing bore out after lost events.
    void finish(Time end);

    const Anomalies& anomalies() const { return m_anomalies; }

private:
    /// A switch onto a CPU that comes before the event on another CPU that must precede it: the thread's switch off
    /// that CPU, or its wake-up. CPUs' clocks can be coarse or a little apart, so it is held back for a moment.
    struct Overlap {
        LiveCpu* cpu = nullptr;
        LiveThread* thread = nullptr;
        int priority = 0;
        Time deadline;
        bool awaitsWake = false;
    };

    struct KeptIdentity {
        int pid = Event::absent;
        std::string name;
        int namespaceTid = Event::absent;
        int parent = Event::absent;
    };

    // state_provider.cpp: finding threads and CPUs, and writing tracks
    LiveCpu* knownCpu(int number) const
    {
        return std::size_t(number) < m_cpuByNumber.size() ? m_cpuByNumber[number] : nullptr;
    }
    /// Adds it if it is new. Null for a number that no CPU can have.
    LiveCpu* cpuNumbered(int number);
    LiveCpu& addCpu(int number);
    LiveThread* findThread(int tid);
    LiveThread* livingThread(int tid, const char* name);
    LiveThread& addThread(int tid, Time begin);
    void rename(LiveThread& thread, const char* name);
    void show(LiveCpu& cpu, Label label);
    void refresh(LiveCpu& cpu, Edge edge);
    void startTurn(LiveCpu& cpu, LiveThread* thread, State withoutThread, Time time);
    void joinQueue(LiveThread& thread, LiveCpu* cpu);
    void leaveQueue(LiveThread& thread);
    void recordQueue(LiveCpu& cpu);
    Label offCpuLabel(const LiveThread& thread, State state, Reason reason);

    // provider_scheduling.cpp
    void onSwitch(LiveCpu& cpu, const Switch& event, const char* texts);
    void switchOut(LiveCpu& cpu, LiveThread& thread, int prevState);
    void switchIn(LiveCpu& cpu, LiveThread& thread, int priority);
    void onWake(LiveCpu& cpu, const Wakeup& event, EventKind kind, const char* name);
    void applyEarlyWake(LiveThread& thread);
    void onMigrate(const Migrate& event, const char* name);
    bool lacksWake(const LiveThread& thread) const;
    void endOverlaps(Time next = Time::max(), int nextCpu = Event::absent);

    // provider_wakers.cpp: whom a wake-up belongs to
    Wake attributeWake(LiveCpu& cpu, LiveThread& woken, const LiveCpu* target, EventKind kind);
    void noteRaise(LiveCpu& cpu, int vector, bool wasRaised);
    void noteDevice(LiveCpu& cpu, Waker device);
    static Service serviceOf(std::string_view threadName);
    static Waker sourceOfSoftirq(int vector);

    // provider_contexts.cpp: what events' contexts say of their thread
    void followContext(LiveCpu& cpu, const Caller& event);
    LiveThread* threadOfContexts(const EventValues& values, const ThreadContextKeys& keys);
    void setNamespaceTid(LiveThread& thread, int tid);
    LiveThread* threadOfUserEvent(LiveThread* current, const UserEvent& event, const char* name);
    LiveThread& threadOutsideStates(const UserEvent& event, const char* name);
    LiveThread* adoptThread(int tid, const char* name);
    void addSilentLeaders();

    // provider_calls.cpp: system calls and interrupts
    void onSyscallEntry(LiveCpu& cpu, const SyscallEntry& event, PreparedType& type, const char* text);
    void onSyscallExit(LiveCpu& cpu, const SyscallExit& event, const PreparedType& type);
    void confirmSyscall(LiveCpu& cpu, const PreparedType& exit);
    void expectThreadContext(LiveCpu& cpu);
    void onIrqEntry(LiveCpu& cpu, const IrqEntry& event, const PreparedType& type, const char* name);
    void onSoftirq(LiveCpu& cpu, const Softirq& event, EventKind kind);
    void enterInterrupt(LiveCpu& cpu, Interrupt interrupt);
    void leaveInterrupt(LiveCpu& cpu, State state, bool mayWakeThread);

    // provider_lifecycle.cpp: births, deaths and the statedump
    void onFork(LiveCpu& cpu, const Fork& event, const char* name);
    void onExec(LiveCpu& cpu, const Exec& event);
    void takeOverLeader(LiveCpu& cpu, int leaderTid);
    void onFree(const ThreadEnd& event);
    void endThread(LiveThread& thread);
    void onDumpThread(const DumpThread& event, const PreparedType& type, const char* name);

    // provider_gaps.cpp: what is not known
    void forgetCpu(LiveCpu& cpu, Time from);
    void forgetThread(LiveThread& thread, Time from);
    void contradict(LiveCpu& cpu);
    void settle(LiveThread& thread, bool evidenceAgrees);
    bool hasGapSince(Time time) const { return !m_gaps.empty() && time < m_gaps.back().end; }
    Time firstGapAfter(Time time) const { return firstMomentIn(m_gaps, time); }
    void onSwitchInGap(const Switch& event, const char* texts);
    void noteIdleLeft();
    void forgetUnfollowed();
    /// Whether some context switches are not recorded, even outside gaps.
    bool missesSwitches() const
    {
        return m_isFiltered || m_anomalies.switchesWithoutNext > 0 || !declares(EventKind::Switch);
    }
    /// Whether its next switch off a CPU will be recorded.
    bool isFollowed(const LiveThread& thread) const
    {
        return declares(EventKind::Switch) && (!m_isFiltered || thread.ownEventAt > m_idleLeftAt);
    }

    LiveTrace& m_trace;
    HostId m_id;
    HostSetup m_host;
    Time m_now;
    std::bitset<32> m_declared;
    PrevStateDecoder m_prevStates;
    FileTracker m_files;
    Anomalies m_anomalies;
    std::vector<LiveCpu*> m_cpuByNumber;
    /// The latest thread with each tid, dead or alive.
    std::unordered_map<int, LiveThread*> m_threadByTid;
    std::unordered_multimap<int, LiveThread*> m_threadsByNamespaceTid;
    /// Those that contexts name and that match no thread of the kernel's, by tid, pid and pid namespace.
    std::map<std::array<int, 3>, LiveThread*> m_threadsOutsideStates;
    /// By tid, of threads that are yet to be added.
    std::unordered_map<int, KeptIdentity> m_identities;
    std::vector<Overlap> m_overlaps;
    /// Whether a new thread was seen to report the exit of its parent's clone. On arm64 none does.
    bool m_childrenReportExit = false;
    /// Whether only the events of some processes are being recorded. The idle task is never among them.
    bool m_isFiltered = false;
    Time m_idleLeftAt = Time::min();
    std::uint64_t m_switchesSinceIdle = 0;
    std::uint64_t m_missedSinceIdle = 0;
    /// The gaps of all CPUs together, sorted and apart.
    std::vector<TimeRange> m_gaps;
    Label m_returnedToUser;
    NameId m_localTimerName;
    NameId m_unknownCallName;
    std::array<NameId, 32> m_softirqNames{};
};

} // namespace stallview::kernel
