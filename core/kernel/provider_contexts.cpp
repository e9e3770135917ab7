#include "core/kernel/state_provider.h"

namespace stallview::kernel {
namespace {

int innermostTid(const LiveThread& thread)
{
    return valueOf(thread.namespaceTid == Tid::Unknown ? thread.tid : thread.namespaceTid);
}

} // namespace

/// A system call's context names its thread, which puts that on the CPU even if its switch was not recorded.
void StateProvider::followContext(LiveCpu& cpu, const Caller& event)
{
    const bool isExpected = cpu.current && valueOf(cpu.current->tid) == event.tid;
    LiveThread* const thread = isExpected ? cpu.current : livingThread(event.tid, "");
    if (!thread)
        return;
    thread->ownEventAt = m_now;
    if (event.pid > 0)
        thread->pid = static_cast<Tid>(event.pid);
    if (isExpected || !declares(EventKind::Switch) || !m_overlaps.empty())
        return;

    if (cpu.isTurnKnown())
        contradict(cpu);
    if (thread->isCurrent)
        contradict(*thread->cpu);
    settle(*thread, false);
    // It left its last state at an unknown time, but is still in the call that it was in.
    leaveQueue(*thread);
    thread->earlyWake.reset();
    thread->states.amend(thread->states.since(), Label(), m_trace.store);
    thread->isTentative = false;
    cpu.interrupts.clear();
    startTurn(cpu, thread, State::Unknown, m_now);
    refresh(cpu, Edge::None);
}

ThreadId StateProvider::threadOf(const LiveCpu& cpu, const Event& event, EventKind kind, const char* texts)
{
    if (kind == EventKind::User) {
        const LiveThread* const thread = threadOfUserEvent(cpu, event.as<UserEvent>(), texts);
        return thread ? thread->id : ThreadId::Unknown;
    }
    if (kind == EventKind::Switch) {
        const int tid = event.as<Switch>().prevTid;
        const LiveThread* const previous = findThread(tid);
        return previous ? previous->id : tid == 0 ? ThreadId::Idle : ThreadId::Unknown;
    }
    return cpu.current ? cpu.current->id : cpu.isIdle() ? ThreadId::Idle : ThreadId::Unknown;
}

void StateProvider::locate(TrackedEvent& tracked, const Event& event, EventKind kind, const char* texts)
{
    tracked.host = m_id;
    if (const LiveCpu* const cpu = std::size_t(event.cpu) < m_cpuByNumber.size() ? m_cpuByNumber[event.cpu] : nullptr) {
        tracked.cpu = cpu->id;
        tracked.thread = threadOf(*cpu, event, kind, texts);
        tracked.isInInterrupt = kind != EventKind::User && !cpu->interrupts.empty();
    }
}

/// The innermost namespace comes first. An absent tid stands for the root namespace.
void StateProvider::setNamespaceTid(LiveThread& thread, int tid)
{
    thread.isNamespaceKnown = true;
    if (tid == Event::absent || thread.namespaceTid != Tid::Unknown)
        return;
    thread.namespaceTid = static_cast<Tid>(tid);
    m_threadsByNamespaceTid.emplace(tid, &thread);
}

/// The context decides, since the two tracers' clocks may differ and the thread may have changed CPUs meanwhile.
const LiveThread* StateProvider::threadOfUserEvent(const LiveCpu& cpu, const UserEvent& event, const char* name)
{
    const LiveThread* const current = cpu.current;
    if (event.tid <= 0 || (current && innermostTid(*current) == event.tid))
        return current;
    // It may be in a namespace that the trace does not tell of.
    const bool mayBeCurrent = current && !current->isNamespaceKnown;
    if (mayBeCurrent && current->rawName == name)
        return current;

    const auto fits = [&](const LiveThread& thread) {
        const LiveThread* leader = findThread(valueOf(thread.pid));
        return innermostTid(thread) == event.tid && (!leader || event.pid <= 0 || innermostTid(*leader) == event.pid);
    };
    std::vector<const LiveThread*> fitting;
    const LiveThread* const namesake = findThread(event.tid);
    if (namesake && !namesake->diedAt && fits(*namesake))
        fitting.push_back(namesake);
    for (auto [entry, end] = m_threadsByNamespaceTid.equal_range(event.tid); entry != end;) {
        if (!entry->second->diedAt && fits(*entry->second))
            fitting.push_back(entry->second);
        entry = entry->second->diedAt ? m_threadsByNamespaceTid.erase(entry) : std::next(entry);
    }
    if (fitting.size() > 1)
        std::erase_if(fitting, [&](const LiveThread* thread) { return thread->rawName != name; });
    if (fitting.size() == 1)
        return fitting.front();
    if (namesake || declares(EventKind::Switch))
        return mayBeCurrent && *name == '\0' ? current : nullptr;

    // With no kernel threads to match, it is all that is known of this one.
    LiveThread* const thread = livingThread(event.tid, name);
    if (event.pid > 0)
        thread->pid = static_cast<Tid>(event.pid);
    return thread;
}

} // namespace stallview::kernel
