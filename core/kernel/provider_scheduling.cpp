#include "core/kernel/state_provider.h"

#include <cstring>

namespace stallview::kernel {
namespace {

/// CPUs' clocks differ by far less. A thread that is on two CPUs for longer has left one unseen.
constexpr Duration longestOverlap = 1ms;

} // namespace

void StateProvider::onSwitch(LiveCpu& cpu, const Switch& event, const char* texts)
{
    if (std::ranges::any_of(m_overlaps, [&](const Overlap& each) { return each.cpu == &cpu; })) [[unlikely]]
        endOverlaps();
    ++m_switchesSinceIdle;
    if (event.prevTid == 0)
        noteIdleLeft();
    if (LiveThread* current = cpu.current; current && valueOf(current->tid) != event.prevTid && event.prevTid > 0) {
        // An exec takes the leader's tid a while before its event says so.
        const LiveThread* leader = findThread(event.prevTid);
        if (valueOf(current->pid) == event.prevTid && leader && leader->diedAt)
            takeOverLeader(cpu, event.prevTid);
    }
    if (cpu.isTurnKnown() && event.prevTid != Event::absent &&
        (cpu.current ? valueOf(cpu.current->tid) : 0) != event.prevTid)
        contradict(cpu);

    if (cpu.current)
        rename(*cpu.current, texts);
    LiveThread* const previous = cpu.current ? cpu.current : livingThread(event.prevTid, texts);
    if (previous) {
        if (event.prevPid > 0)
            previous->pid = static_cast<Tid>(event.prevPid);
        switchOut(cpu, *previous, event.prevState);
    } else if (event.prevTid == 0) {
        m_prevStates.learnFromIdle(event.prevState);
    }
    cpu.interrupts.clear();
    cpu.isInTimer = false;
    cpu.justLeft.reset();

    if (event.nextTid > 0) {
        const char* nextName = texts + std::strlen(texts) + 1;
        LiveThread* next = livingThread(event.nextTid, nextName);
        if (!next) {
            next = &addThread(event.nextTid, m_now);
            rename(*next, nextName);
        }
        const int priority = event.nextPriority;
        if (next->isCurrent || lacksWake(*next) || !isFollowed(*next)) [[unlikely]] {
            startTurn(cpu, nullptr, State::Unknown, m_now);
            if (next->isCurrent)
                m_overlaps.push_back({&cpu, next, priority, m_now + longestOverlap});
            else if (isFollowed(*next))
                m_overlaps.push_back({&cpu, next, priority, m_now, true});
        } else {
            switchIn(cpu, *next, priority);
        }
    } else {
        m_anomalies.switchesWithoutNext += event.nextTid < 0 ? 1 : 0;
        startTurn(cpu, nullptr, event.nextTid == 0 && !m_isFiltered ? State::Idle : State::Unknown, m_now);
    }
    refresh(cpu, Edge::None);
    if (!m_overlaps.empty()) [[unlikely]]
        endOverlaps(m_now);
}

bool StateProvider::lacksWake(const LiveThread& thread) const
{
    return thread.state() == State::Blocked && !thread.earlyWake &&
           (declares(EventKind::Waking) || declares(EventKind::Wakeup));
}

/// Completes the switches that need not, or cannot, be held back until after the next event.
void StateProvider::endOverlaps(Time next, int nextCpu)
{
    for (const Overlap& overlap : std::exchange(m_overlaps, {})) {
        LiveThread& thread = *overlap.thread;
        LiveCpu& cpu = *overlap.cpu;
        const bool waits = overlap.awaitsWake ? lacksWake(thread) && cpu.number != nextCpu : thread.isCurrent;
        if (waits && next <= overlap.deadline) {
            m_overlaps.push_back(overlap);
        } else if (!thread.diedAt && !cpu.isTurnKnown()) {
            const Activity meanwhile = cpu.withoutThread;
            switchIn(cpu, thread, overlap.priority);
            if (meanwhile.state != State::Unknown)
                thread.syscall = {meanwhile.name};
            refresh(cpu, Edge::None);
        }
    }
}

void StateProvider::switchOut(LiveCpu& cpu, LiveThread& thread, int prevState)
{
    if (&thread != cpu.current) {
        // With a coarse clock, its switch onto another CPU can carry the same time and come first.
        if (thread.isCurrent && thread.cpu->turnSince == m_now)
            return;
        if (thread.isCurrent)
            contradict(*thread.cpu);
        // It ran unseen, so what it was last said to do ended at an unknown time.
        settle(thread, false);
        forgetThread(thread, thread.states.since());
        thread.syscall = {cpu.withoutThread.name};
        thread.cpu = &cpu;
    }
    thread.isCurrent = false;
    thread.evidenceAt = thread.ownEventAt = m_now;
    thread.isTentative = false;
    if (!cpu.interrupts.empty() && cpu.interrupts.front().state == State::Softirq)
        thread.preemptedSoftirq = cpu.interrupts.front();

    using Exiting = PrevStateDecoder::Exiting;
    const Exiting exiting = thread.isExiting            ? Exiting::Yes
                            : declares(EventKind::Exit) ? Exiting::No
                                                        : Exiting::Unrecorded;
    const Departure departure = m_prevStates.decode(prevState, exiting);
    if (departure.isDead)
        return endThread(thread);
    thread.states.change(m_now, offCpuLabel(thread, departure.state, departure.reason), m_trace.store);
    if (departure.reason == Reason::Uninterruptible)
        m_trace.io.noteUninterruptibleSleep(thread.id);
    if (departure.state != State::Blocked)
        thread.earlyWake.reset();
    if (departure.state == State::WaitCpu) {
        joinQueue(thread, &cpu);
    } else if (departure.state == State::Unknown) {
        ++m_anomalies.unknownPrevStates;
    } else if (thread.syscall.descriptor >= 0) {
        if (const std::string_view file = m_files.file(thread.pid, thread.syscall.descriptor); !file.empty())
            thread.marks.append({m_now, valueOf(m_trace.words.name(file)), cpu.id, SchedMark::Kind::Block},
                                m_trace.store);
    }
}

void StateProvider::switchIn(LiveCpu& cpu, LiveThread& thread, int priority)
{
    if (thread.isCurrent)
        contradict(*thread.cpu);
    applyEarlyWake(thread);
    const bool wakeIsMissing = lacksWake(thread);
    settle(thread, thread.cpu == &cpu && !wakeIsMissing);
    // A pending signal keeps a thread runnable though its switch says that it sleeps, and a filter hides wake-ups.
    if (wakeIsMissing && thread.state() == State::Blocked)
        thread.states.amend(thread.states.since(), Label(), m_trace.store);
    leaveQueue(thread);
    thread.isTentative = false;
    thread.priority = priority;
    startTurn(cpu, &thread, State::Unknown, m_now);
    const Time since = thread.states.since();
    thread.marks.append(
        SchedMark::run(m_now, cpu.id, priority,
                       thread.queuedAt >= since ? std::optional(thread.queuedAt - since) : std::nullopt),
        m_trace.store);
    if (const std::optional<Interrupt> softirq = std::exchange(thread.preemptedSoftirq, std::nullopt))
        cpu.interrupts.push_back(*softirq);
}

void StateProvider::onWake(LiveCpu& cpu, const Wakeup& event, EventKind kind, const char* name)
{
    LiveThread* thread = livingThread(event.tid, name);
    if (!thread && kind == EventKind::WakeupNew && event.tid > 0)
        rename(*(thread = &addThread(event.tid, m_now)), name);
    if (!thread || !isFollowed(*thread))
        return;
    LiveCpu* const target = cpuNumbered(event.targetCpu);
    if (thread->isCurrent) {
        // sched_wakeup for a thread on a CPU means that the wake-up came in time to keep it there.
        thread->earlyWake =
            kind == EventKind::Waking ? std::optional(attributeWake(cpu, *thread, target, kind).mark) : std::nullopt;
        return;
    }
    if (kind == EventKind::Waking)
        thread->earlyWake.reset();
    applyEarlyWake(*thread);

    const bool isSecondWaking = kind == EventKind::Waking && thread->state() == State::WaitCpu;
    settle(*thread, (target == thread->cpu || kind == EventKind::WakeupNew) && !isSecondWaking);
    if (thread->state() != State::WaitCpu) {
        thread->isTentative = thread->isTentative || thread->state() == State::Unknown;
        const Reason reason = kind == EventKind::WakeupNew ? Reason::Forked : Reason::Woken;
        const Wake wake = attributeWake(cpu, *thread, target, kind);
        thread->states.change(m_now, offCpuLabel(*thread, State::WaitCpu, reason), m_trace.store);
        if (wake.mark.waker == Waker::Timer && cpu.isInTimer && cpu.timerDue)
            thread->marks.append(SchedMark::due(m_now, *cpu.timerDue, wake.mark.cpu), m_trace.store);
        if (isThread(wake.relay))
            thread->marks.append({m_now, valueOf(wake.relay), wake.mark.cpu, SchedMark::Kind::Relay}, m_trace.store);
        thread->marks.append(wake.mark, m_trace.store);
    }
    if (kind == EventKind::Wakeup && thread->queuedAt < thread->states.since())
        thread->queuedAt = m_now;
    joinQueue(*thread, target ? target : thread->cpu);
}

/// The thread turns out to be runnable with no sched_waking since it left its CPU, so the early one counts.
void StateProvider::applyEarlyWake(LiveThread& thread)
{
    std::optional<SchedMark> wake = std::exchange(thread.earlyWake, std::nullopt);
    if (!wake || thread.state() != State::Blocked || hasGapSince(thread.evidenceAt))
        return;
    wake->time = thread.states.since();
    thread.states.amend(wake->time, offCpuLabel(thread, State::WaitCpu, Reason::Woken), m_trace.store);
    thread.marks.append(*wake, m_trace.store);
}

void StateProvider::onMigrate(const Migrate& event, const char* name)
{
    LiveThread* thread = livingThread(event.tid, name);
    if (!thread || thread->isCurrent)
        return;
    LiveCpu* const destination = cpuNumbered(event.toCpu);
    applyEarlyWake(*thread);
    settle(*thread, thread->cpu && thread->cpu->number == event.fromCpu);
    if (thread->state() == State::WaitCpu) {
        joinQueue(*thread, destination);
    } else {
        leaveQueue(*thread);
        thread->cpu = destination;
    }
    if (destination && destination->number != event.fromCpu)
        thread->marks.append({m_now, 0, destination->id, SchedMark::Kind::Migrate}, m_trace.store);
}

} // namespace stallview::kernel
