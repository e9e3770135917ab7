#include "core/kernel/state_provider.h"

namespace stallview::kernel {

void StateProvider::onFork(LiveCpu& cpu, const Fork& event, const char* name)
{
    if (event.childTid <= 0)
        return;
    if (LiveThread* earlier = findThread(event.childTid); earlier && !earlier->diedAt) {
        // Its death went unseen.
        if (earlier->isCurrent)
            contradict(*earlier->cpu);
        settle(*earlier, false);
        forgetThread(*earlier, earlier->states.since());
        endThread(*earlier);
    }
    LiveThread& child = addThread(event.childTid, m_now);
    rename(child, name);
    child.evidenceAt = m_now;
    child.cpu = &cpu;
    if (event.childPid != Event::absent)
        child.pid = static_cast<Tid>(event.childPid);
    if (event.childNamespaceTid != Event::absent)
        setNamespaceTid(child, event.childNamespaceTid != event.childTid ? event.childNamespaceTid : Event::absent);
    if (const LiveThread* parent = cpu.current) {
        // It starts on its way back from the parent's clone.
        if (m_childrenReportExit)
            child.syscall = {parent->syscall.name};
        else
            child.unconfirmedSyscall = {parent->syscall.name, m_now, true};
        if (child.pid == child.tid)
            m_files.fork(parent->pid, child.pid);
    }
    if (!isFollowed(child))
        return;
    if (declares(EventKind::WakeupNew)) {
        child.states.change(m_now, offCpuLabel(child, State::Blocked, Reason::Forked), m_trace.store);
    } else {
        child.states.change(m_now, offCpuLabel(child, State::WaitCpu, Reason::Forked), m_trace.store);
        child.marks.append(attributeWake(cpu, child, nullptr, EventKind::WakeupNew).mark, m_trace.store);
    }
}

void StateProvider::onExec(LiveCpu& cpu, const Exec& event)
{
    if (cpu.current && event.tid > 0 && event.tid != event.oldTid && valueOf(cpu.current->tid) == event.oldTid)
        takeOverLeader(cpu, event.tid);
    if (LiveThread* thread = findThread(event.tid); thread && !thread->diedAt)
        thread->pid = thread->tid;
    m_files.keepStandardStreams(static_cast<Tid>(event.tid));
}

/// After an exec from a thread that is not the leader, that thread ends and goes on as a new one with the leader's tid.
void StateProvider::takeOverLeader(LiveCpu& cpu, int leaderTid)
{
    if (LiveThread* leader = findThread(leaderTid); leader && !leader->diedAt) {
        if (leader->isCurrent)
            forgetCpu(*leader->cpu, m_now);
        settle(*leader, false);
        endThread(*leader);
    }
    LiveThread& before = *cpu.current;
    LiveThread& after = addThread(leaderTid, m_now);
    after.pid = after.tid;
    after.syscall = {before.syscall.name};
    after.ownEventAt = before.ownEventAt;
    rename(after, before.rawName.c_str());
    startTurn(cpu, &after, State::Unknown, m_now);
    after.marks.append(SchedMark::run(m_now, cpu.id, before.priority), m_trace.store);
    endThread(before);
    refresh(cpu, Edge::None);
}

/// This event can precede the last switch, or follow the tid's reuse, so it ends only a thread that is lost sight of.
void StateProvider::onFree(const ThreadEnd& event)
{
    LiveThread* thread = findThread(event.tid);
    if (thread && thread->diedAt)
        m_files.forget(thread->tid);
    if (!thread || thread->diedAt || thread->isCurrent)
        return;
    if (hasGapSince(thread->evidenceAt))
        settle(*thread, false);
    const bool mayStillRun = thread->isExiting && thread->states.since() == m_trace.begin;
    if (thread->state() == State::Unknown && !mayStillRun)
        endThread(*thread);
}

void StateProvider::endThread(LiveThread& thread)
{
    leaveQueue(thread);
    thread.diedAt = m_now;
}

void StateProvider::onDumpThread(const DumpThread& event, const PreparedType& type, const char* name)
{
    enum Status : std::uint8_t { WaitFork = 1, WaitCpu = 2, Wait = 5 };
    LiveThread* thread = livingThread(event.tid, name);
    if (!thread)
        return;
    thread->pid = static_cast<Tid>(event.pid);
    if (type.hasFileTable)
        m_files.nameTable(event.fileTableOrNamespaceTid, thread->pid);
    else if (const int inner = event.fileTableOrNamespaceTid; inner != Event::absent)
        setNamespaceTid(*thread, inner != event.tid ? inner : Event::absent);
    if (thread->state() != State::Unknown || thread->isCurrent || !isFollowed(*thread))
        return;

    // The statedump calls a running thread runnable too. Only knowing what its CPU runs tells them apart.
    LiveCpu* const cpu = knownCpu(event.cpu);
    const auto isTurnKnown = [](const LiveCpu* each) { return !each || each->isTurnKnown(); };
    const bool isRunnable = event.status == WaitFork || event.status == WaitCpu;
    if (isRunnable && (cpu ? cpu->isTurnKnown() : std::ranges::all_of(m_cpuByNumber, isTurnKnown))) {
        thread->states.change(m_now, Label(State::WaitCpu), m_trace.store);
        joinQueue(*thread, cpu);
    } else if (event.status == Wait) {
        thread->states.change(m_now, Label(State::Blocked), m_trace.store);
        thread->cpu = cpu;
    }
    thread->evidenceAt = m_now;
    thread->isTentative = true;
}

} // namespace stallview::kernel
