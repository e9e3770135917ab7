#pragma once

#include "core/kernel/file_tracker.h"
#include "core/kernel/live_state.h"
#include "core/kernel/prev_state.h"

#include <bitset>

namespace stallview::kernel {

/// An event type with its names already looked up.
struct PreparedType {
    EventKind kind = EventKind::Other;
    FileEffect fileEffect = FileEffect::None;
    bool isNumberedSyscall = false;
    bool hasFileTable = false;
    NameId subject = NameId::None;
    /// For the entry of a named system call; made when first needed.
    std::optional<Label> entryLabel;
};

/// Things that a sound trace does not hold.
struct Anomalies {
    std::uint64_t missedSwitches = 0;
    std::uint64_t unknownPrevStates = 0;
    std::uint64_t eventsWithoutCpu = 0;
    std::vector<int> cpusWithoutStream;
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

    /// The CPU's events in the range are not all there. Call it before any event later than the range's begin.
    void openGap(int cpuNumber, TimeRange range);
    /// The CPU's stream stops here for a while, which is how an unplugged CPU shows.
    void notePause(int cpuNumber);

    /// From when on the state of a living thread may yet be corrected; the maximum if it is settled.
    Time unconfirmedSince(const LiveThread& thread) const;
    /// Gives up the states that nothing bore out after lost events.
    void finish(Time end);

    const Anomalies& anomalies() const { return m_anomalies; }

private:
    // state_provider.cpp: finding threads and CPUs, and writing tracks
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
    bool declares(EventKind kind) const { return m_declared[indexOf(kind)]; }

    // provider_scheduling.cpp
    void onSwitch(LiveCpu& cpu, const Event& event, const char* texts);
    void switchOut(LiveCpu& cpu, LiveThread& thread, int prevState);
    void switchIn(LiveCpu& cpu, LiveThread& thread, int priority);
    void onWake(LiveCpu& cpu, const Event& event, EventKind kind, const char* name);
    SchedMark wakeMark(const LiveCpu& cpu, const LiveCpu* target, EventKind kind) const;
    void applyEarlyWake(LiveThread& thread);
    void onMigrate(const Event& event, const char* name);

    // provider_calls.cpp: system calls and interrupts
    void onSyscallEntry(LiveCpu& cpu, const Event& event, PreparedType& type, const char* text);
    void onSyscallExit(LiveCpu& cpu, const Event& event);
    void expectThreadContext(LiveCpu& cpu);
    void onIrqEntry(LiveCpu& cpu, const Event& event, const PreparedType& type, const char* name);
    void onSoftirq(LiveCpu& cpu, const Event& event, EventKind kind);
    void enterInterrupt(LiveCpu& cpu, Interrupt interrupt);
    void leaveInterrupt(LiveCpu& cpu, State state);

    // provider_lifecycle.cpp: births, deaths and the statedump
    void onFork(LiveCpu& cpu, const Event& event, const char* name);
    void onExec(LiveCpu& cpu, const Event& event);
    void takeOverLeader(LiveCpu& cpu, int leaderTid);
    void onFree(const Event& event);
    void endThread(LiveThread& thread);
    void onDumpThread(const Event& event, const PreparedType& type, const char* name);

    // provider_gaps.cpp: what is not known
    void forgetCpu(LiveCpu& cpu, Time from);
    void forgetThread(LiveThread& thread, Time from);
    void contradict(LiveCpu& cpu);
    void settle(LiveThread& thread, bool evidenceAgrees);
    bool hasGapSince(Time time) const { return !m_gaps.empty() && time < m_gaps.back().end; }
    Time firstGapAfter(Time time) const;
    void onSwitchInGap(const Event& event, const char* texts);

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
    /// The gaps of all CPUs together, sorted and apart.
    std::vector<TimeRange> m_gaps;
    Label m_returnedToUser;
    NameId m_localTimerName;
    std::array<NameId, 32> m_softirqNames{};
};

} // namespace stallview::kernel
