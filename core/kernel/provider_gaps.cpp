#include "core/kernel/state_provider.h"

#include <cstring>

namespace stallview::kernel {

void StateProvider::openGap(int cpuNumber, TimeRange range)
{
    range.begin = std::max(range.begin, m_now);
    if (range.empty())
        return;
    endOverlaps();
    m_now = range.begin;
    // A stream that names no CPU holds the events of all.
    LiveCpu* const named = knownCpu(cpuNumber);
    using Cpus = std::span<LiveCpu* const>;
    for (LiveCpu* cpu : cpuNumber == Event::absent ? Cpus(m_cpuByNumber) : Cpus(&named, 1)) {
        if (!cpu)
            continue;
        forgetCpu(*cpu, m_now);
        cpu->gapUntil = std::max(cpu->gapUntil, range.end);
        ++cpu->queueGeneration;
        cpu->queue = {};
        cpu->localSender = ThreadId::Unknown;
        recordQueue(*cpu);
        appendJoined(cpu->gaps, range);
    }
    appendJoined(m_gaps, range);
    m_files.forgetAll();
}

void StateProvider::notePause(int cpuNumber)
{
    // A CPU that is unplugged switches to its stopper thread and never out.
    LiveCpu* cpu = knownCpu(cpuNumber);
    if (cpu && cpu->current && cpu->current->rawName == "migration/" + std::to_string(cpuNumber))
        forgetCpu(*cpu, cpu->unconfirmedSince());
}

void StateProvider::noteStop(TimeRange range)
{
    openGap(Event::absent, range);
    // No state can stand across this, and the statedump that follows is to fill them all in again.
    for (const auto& [tid, thread] : m_threadByTid) {
        if (!thread->diedAt)
            settle(*thread, false);
    }
    m_anomalies.stops.push_back(range);
}

bool StateProvider::isEveryCpuIdle() const
{
    return std::ranges::all_of(m_cpuByNumber, [](const LiveCpu* cpu) { return !cpu || cpu->isIdle(); });
}

void StateProvider::forgetCpu(LiveCpu& cpu, Time from)
{
    if (cpu.current)
        forgetThread(*cpu.current, from);
    startTurn(cpu, nullptr, State::Unknown, from);
    cpu.interrupts.clear();
    cpu.isInTimer = false;
    cpu.justLeft.reset();
    cpu.states.amend(from, Label(), m_trace.store);
}

void StateProvider::forgetThread(LiveThread& thread, Time from)
{
    leaveQueue(thread);
    thread.syscall = {};
    thread.unconfirmedSyscall = {};
    thread.earlyWake.reset();
    thread.preemptedSoftirq.reset();
    if (thread.state() != State::Unknown)
        thread.states.amend(from, Label(), m_trace.store);
}

/// An event shows that the CPU is not running what its last switch said. When that changed is unknown.
void StateProvider::contradict(LiveCpu& cpu)
{
    forgetCpu(cpu, cpu.unconfirmedSince());
    // perf moves to each CPU in turn to stop its recording, so its switch off that CPU is never there.
    if (std::size_t(cpu.number) < m_host.lastEvents.size() && m_now > m_host.lastEvents[cpu.number])
        return;
    ++m_anomalies.missedSwitches;
    // The trace does not state its filter. It shows as switches that go missing all the time, with none from idle.
    if (++m_missedSinceIdle >= 3 && m_missedSinceIdle * 100 >= m_switchesSinceIdle && !m_isFiltered) {
        m_anomalies.wasFiltered = m_isFiltered = true;
        forgetUnfollowed();
    }
}

void StateProvider::noteIdleLeft()
{
    m_idleLeftAt = m_now;
    m_switchesSinceIdle = m_missedSinceIdle = 0;
    m_isFiltered = false;
}

/// Gives up the states whose end a filter will hide.
void StateProvider::forgetUnfollowed()
{
    for (LiveCpu* cpu : m_cpuByNumber) {
        if (cpu && (cpu->current ? !isFollowed(*cpu->current) : cpu->isIdle()))
            forgetCpu(*cpu, cpu->unconfirmedSince());
    }
    for (const auto& [tid, thread] : m_threadByTid) {
        if (!thread->diedAt && !isFollowed(*thread))
            forgetThread(*thread, thread->states.since());
    }
}

/// A thread off its CPU may have run during any CPU's gap. Its state stands across another CPU's gap only
/// when the next event about it finds it where and as it was left.
void StateProvider::settle(LiveThread& thread, bool evidenceAgrees)
{
    if (hasGapSince(thread.evidenceAt) && !(evidenceAgrees && thread.cpu && thread.cpu->gapUntil <= thread.evidenceAt))
        forgetThread(thread, firstGapAfter(thread.evidenceAt));
    thread.evidenceAt = m_now;
}

/// Among the last events before a loss, a switch says that its two threads moved, but not for how long.
void StateProvider::onSwitchInGap(const Switch& event, const char* texts)
{
    for (LiveThread* thread :
         {livingThread(event.prevTid, texts), livingThread(event.nextTid, texts + std::strlen(texts) + 1)}) {
        if (thread && thread->isCurrent)
            forgetCpu(*thread->cpu, m_now);
        if (thread)
            settle(*thread, false);
    }
}

Time StateProvider::unconfirmedSince(const LiveThread& thread) const
{
    if (thread.state() == State::Unknown)
        return Time::max();
    if (thread.isCurrent || thread.isTentative || thread.earlyWake || missesSwitches())
        return thread.states.since();
    return firstGapAfter(thread.evidenceAt);
}

void StateProvider::finish(Time end)
{
    endOverlaps();
    m_now = end;
    for (const auto& [tid, thread] : m_threadByTid) {
        if (thread->diedAt || thread->isCurrent)
            continue;
        if (missesSwitches())
            thread->states.amend(thread->states.since(), Label(), m_trace.store);
        else if (firstGapAfter(thread->evidenceAt) < end)
            thread->states.amend(firstGapAfter(thread->evidenceAt), Label(), m_trace.store);
    }
    addSilentLeaders();
}

} // namespace stallview::kernel
