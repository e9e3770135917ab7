#include "core/trackers/family_tracker.h"

namespace stallview::trackers {

void FamilyTracker::subscribe(kernel::Subscription& events)
{
    const kernel::EventKind kind = events.type().kind;
    if (kind == kernel::EventKind::Fork)
        subscribeToForks(events);
    else if (kind == kernel::EventKind::Exec)
        subscribeToExecs(events);
    else if (kind == kernel::EventKind::DumpThread || kind == kernel::EventKind::DumpPidNs)
        subscribeToStatedump(events);
}

void FamilyTracker::subscribeToForks(kernel::Subscription& events)
{
    // In the kernel's own tracepoint, a "pid" is a thread's.
    const kernel::FieldKey childTid = events.integer("child_tid");
    const kernel::FieldKey child = childTid != kernel::FieldKey::None ? childTid : events.integer("child_pid");
    const kernel::FieldKey parentPid = events.integer("parent_pid");
    const kernel::FieldKey forker = parentPid != kernel::FieldKey::None ? parentPid : events.integer("parent_tid");
    const kernel::FieldKey inode = events.integer("child_ns_inum");
    events.onEach([=, this](const kernel::TrackedEvent& event) {
        // The states have just added it.
        if (m_trace.threads.empty() || valueOf(m_trace.threads.back().tid) != event.integer(child))
            return;
        kernel::LiveThread& thread = m_trace.threads.back();
        thread.parent = event.has(forker) ? static_cast<Tid>(event.integer(forker)) : event.pid;
        if (thread.namespaceTid != Tid::Unknown)
            thread.pidNamespace = static_cast<PidNamespace>(event.bits(inode));
        else if (thread.isNamespaceKnown)
            thread.pidNamespace = PidNamespace::Root;
    });
}

/// Elsewhere the thread's next switch tells its new name, but in a cut it may never run again.
void FamilyTracker::subscribeToExecs(kernel::Subscription& events)
{
    const kernel::FieldKey tid = events.integer("tid");
    const kernel::FieldKey file = events.text("filename");
    events.onEach([=, this](const kernel::TrackedEvent& event) {
        const bool isInGap = !isThread(event.thread) && event.has(tid);
        kernel::LiveThread* thread = isInGap ? find(event.host, event.integer(tid)) : nullptr;
        const std::string_view path = event.text(file);
        if (!thread || thread->diedAt || path.empty())
            return;
        // As the kernel names it.
        constexpr std::size_t longestName = 15;
        thread->rawName = path.substr(path.rfind('/') + 1, longestName);
        thread->name = QString::fromStdString(thread->rawName);
    });
}

void FamilyTracker::subscribeToStatedump(kernel::Subscription& events)
{
    const kernel::FieldKey tid = events.integer("tid");
    const kernel::FieldKey parent = events.integer("ppid");
    const kernel::FieldKey level = events.integer("ns_level");
    const kernel::FieldKey inode = events.integer("ns_inum");
    events.onEach([=, this](const kernel::TrackedEvent& event) {
        kernel::LiveThread* thread = find(event.host, event.integer(tid));
        if (!thread)
            return;
        // A fork tells who made it, even if init has adopted it since.
        if (event.has(parent) && thread->parent == Tid::Unknown)
            thread->parent = static_cast<Tid>(event.integer(parent));
        // There is an event for each level of namespace, the innermost first.
        if (!event.has(level) || thread->pidNamespace != PidNamespace::Unknown)
            return;
        if (event.integer(level) > 0)
            thread->pidNamespace = static_cast<PidNamespace>(event.bits(inode));
        else if (thread->namespaceTid == Tid::Unknown)
            thread->pidNamespace = PidNamespace::Root;
    });
}

kernel::LiveThread* FamilyTracker::find(HostId host, std::int64_t tid)
{
    for (; m_listed < m_trace.threads.size(); ++m_listed) {
        kernel::LiveThread& thread = m_trace.threads[m_listed];
        kernel::LiveThread*& listed = m_threads[thread.host][thread.tid];
        // The tid of a thread that only user-space events tell of may be that of another namespace.
        if (!listed || thread.hasStates || !listed->hasStates)
            listed = &thread;
    }
    const auto found = m_threads[host].find(static_cast<Tid>(tid));
    return found == m_threads[host].end() ? nullptr : found->second;
}

} // namespace stallview::trackers
