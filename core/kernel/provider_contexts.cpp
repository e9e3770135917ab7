#include "core/kernel/state_provider.h"

#include <limits>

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

void StateProvider::identify(const ThreadIdentity& identity)
{
    if (identity.tid <= 0)
        return;
    LiveThread* const thread = findThread(identity.tid);
    if (thread && !thread->diedAt) {
        if (identity.pid > 0)
            thread->pid = static_cast<Tid>(identity.pid);
        if (identity.parent > 0)
            thread->parent = static_cast<Tid>(identity.parent);
        if (identity.isNameCurrent || thread->rawName.empty())
            rename(*thread, std::string(identity.name).c_str());
        if (identity.namespaceTid > 0)
            setNamespaceTid(*thread, identity.namespaceTid != identity.tid ? identity.namespaceTid : Event::absent);
    } else if (!thread || identity.isNameCurrent) {
        KeptIdentity& kept = m_identities[identity.tid];
        kept.pid = identity.pid > 0 ? identity.pid : kept.pid;
        kept.parent = identity.parent > 0 ? identity.parent : kept.parent;
        kept.namespaceTid = identity.namespaceTid > 0 ? identity.namespaceTid : kept.namespaceTid;
        if (!identity.name.empty() && (identity.isNameCurrent || kept.name.empty()))
            kept.name = identity.name;
    }
}

/// A process goes by the name of its first thread, which may sleep throughout, as a JVM's does.
void StateProvider::addSilentLeaders()
{
    for (std::size_t i = 0; i < m_trace.threads.size(); ++i) {
        const Tid pid = m_trace.threads[i].pid;
        if (m_trace.threads[i].host != m_id || findThread(valueOf(pid)))
            continue;
        const auto kept = m_identities.extract(valueOf(pid));
        if (kept && !kept.mapped().name.empty()) {
            LiveThread& leader = m_trace.addThreadWithoutStates(m_id, pid, pid);
            rename(leader, kept.mapped().name.c_str());
            if (kept.mapped().parent > 0)
                leader.parent = static_cast<Tid>(kept.mapped().parent);
        }
    }
}

Tid StateProvider::pidOf(int tid)
{
    if (const LiveThread* thread = findThread(tid); thread && !thread->diedAt)
        return thread->pid;
    const auto kept = m_identities.find(tid);
    return kept == m_identities.end() ? Tid::Unknown : static_cast<Tid>(kept->second.pid);
}

void StateProvider::locate(TrackedEvent& tracked, const Event& event, EventKind kind, const char* texts,
                           const ThreadContextKeys& keys)
{
    const LiveCpu* const cpu = knownCpu(event.cpu);
    LiveThread* thread = cpu ? cpu->current : nullptr;
    // A switch that is held back has happened all the same.
    for (const Overlap& overlap : m_overlaps)
        thread = !thread && overlap.cpu == cpu ? overlap.thread : thread;
    bool isIdle = cpu && cpu->isIdle();
    int pid = Event::absent;
    if (kind == EventKind::User) {
        thread = threadOfUserEvent(thread, event.as<UserEvent>(), texts);
        isIdle = false;
        pid = event.as<UserEvent>().pid;
    } else if (kind == EventKind::Switch) {
        thread = findThread(event.as<Switch>().prevTid);
        isIdle = event.as<Switch>().prevTid == 0;
    } else if (!declares(EventKind::Switch) || (!thread && keys.tid != FieldKey::None)) {
        thread = threadOfContexts(tracked, keys);
    }
    if (kind == EventKind::Waking || kind == EventKind::Wakeup) {
        const LiveThread* const woken = findThread(event.as<Wakeup>().tid);
        tracked.woken = woken ? woken->id : ThreadId::Unknown;
    }
    tracked.host = m_id;
    tracked.cpu = cpu ? cpu->id : CpuId::Unknown;
    tracked.thread = thread ? thread->id : isIdle ? ThreadId::Idle : ThreadId::Unknown;
    tracked.isInInterrupt = kind != EventKind::User && cpu && !cpu->interrupts.empty();
    if (thread && thread->pid != Tid::Unknown)
        tracked.pid = thread->pid;
    else if (pid > 0)
        tracked.pid = static_cast<Tid>(pid);
}

LiveThread* StateProvider::threadOfContexts(const EventValues& values, const ThreadContextKeys& keys)
{
    const auto number = [&](FieldKey key) { return values.has(key) ? int(values.integer(key)) : Event::absent; };
    const std::string name(values.text(keys.name));
    const UserEvent inner{number(keys.namespaceTid), number(keys.namespacePid), number(keys.pidNamespace)};
    if (!values.has(keys.tid))
        return threadOfUserEvent(nullptr, inner, name.c_str());
    LiveThread* const thread = livingThread(number(keys.tid), name.c_str());
    if (thread && number(keys.pid) > 0)
        thread->pid = static_cast<Tid>(number(keys.pid));
    if (thread && inner.tid > 0)
        setNamespaceTid(*thread, inner.tid != valueOf(thread->tid) ? inner.tid : Event::absent);
    return thread;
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
LiveThread* StateProvider::threadOfUserEvent(LiveThread* current, const UserEvent& event, const char* name)
{
    if (event.tid <= 0)
        return current;
    if (current && innermostTid(*current) == event.tid) {
        // Its tid is the same in both views, so it is in the root namespace.
        if (current->pid == Tid::Unknown && current->namespaceTid == Tid::Unknown && event.pid > 0)
            current->pid = static_cast<Tid>(event.pid);
        return current;
    }
    // It may be in a namespace that the trace does not tell of.
    const bool mayBeCurrent = current && !current->isNamespaceKnown;
    if (mayBeCurrent && current->rawName == name)
        return current;

    const auto fits = [&](const LiveThread& thread) {
        const LiveThread* leader = findThread(valueOf(thread.pid));
        return innermostTid(thread) == event.tid && (!leader || event.pid <= 0 || innermostTid(*leader) == event.pid);
    };
    std::vector<LiveThread*> fitting;
    LiveThread* const namesake = findThread(event.tid);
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
    return mayBeCurrent && *name == '\0' ? current : &threadOutsideStates(event, name);
}

/// With no thread of the kernel's to match, the context is all that is known of this one.
LiveThread& StateProvider::threadOutsideStates(const UserEvent& event, const char* name)
{
    LiveThread*& thread = m_threadsOutsideStates[{event.tid, event.pid, event.pidNamespace}];
    if (!thread)
        thread = &m_trace.addThreadWithoutStates(m_id, static_cast<Tid>(event.tid),
                                                 event.pid > 0 ? static_cast<Tid>(event.pid) : Tid::Unknown);
    rename(*thread, name);
    return *thread;
}

/// A thread can emit events before the kernel's trace first mentions it. Null if none did with that tid and name.
LiveThread* StateProvider::adoptThread(int tid, const char* name)
{
    constexpr int least = std::numeric_limits<int>::min();
    for (auto entry = m_threadsOutsideStates.lower_bound({tid, least, least});
         entry != m_threadsOutsideStates.end() && entry->first[0] == tid; ++entry) {
        LiveThread* const thread = entry->second;
        if (*name == '\0' || thread->rawName.empty() || thread->rawName == name) {
            m_threadsOutsideStates.erase(entry);
            thread->hasStates = declares(EventKind::Switch);
            return m_threadByTid[tid] = thread;
        }
    }
    return nullptr;
}

} // namespace stallview::kernel
