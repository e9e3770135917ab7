#include "core/trackers/memory_stall_tracker.h"

namespace stallview::trackers {
namespace {

bool isUserFault(const kernel::EventType& type)
{
    return type.kind == kernel::EventKind::Other && type.name.ends_with("page_fault_user");
}

bool declares(const kernel::Subscription& events, std::string_view ending)
{
    return std::ranges::any_of(events.siblings(),
                               [&](const kernel::EventType& type) { return type.name.ends_with(ending); });
}

/// Whoever records these common and unrelated calls has asked for all.
bool recordsAllCalls(const kernel::Subscription& events)
{
    const auto has = [&](std::string_view call) {
        return std::ranges::any_of(events.siblings(), [&](const kernel::EventType& type) {
            return type.kind == kernel::EventKind::SyscallEntry && type.subject == call;
        });
    };
    return declares(events, "sys_enter") ||
           std::ranges::all_of(std::array{"read", "write", "fsync", "ioctl", "munmap", "unlinkat", "getpid"}, has);
}

} // namespace

void MemoryStallTracker::subscribe(kernel::Subscription& events)
{
    const kernel::EventType& type = events.type();
    if (type.kind == kernel::EventKind::User)
        return;
    const HostId host = events.origin().host;
    if (type.kind == kernel::EventKind::Switch)
        m_trace.memory.recordedOn(host).allCalls |= recordsAllCalls(events);
    m_hosts[host].showsInterrupts |= type.kind == kernel::EventKind::IrqEntry;
    subscribeToFaults(events);
    subscribeToStalls(events);
}

void MemoryStallTracker::subscribeToFaults(kernel::Subscription& events)
{
    const kernel::EventType& type = events.type();
    const bool isUser = isUserFault(type);
    if (isUser || type.name.ends_with("page_fault_kernel")) {
        m_trace.memory.recordedOn(events.origin().host).faults |= isUser;
        return events.onEach([=, this](const kernel::TrackedEvent& event) { noteFault(event, isUser); });
    }
    // The rest are frequent, and cost nothing where there are no faults to follow.
    const auto ifFaults = [&](kernel::EventKind kind) {
        return type.kind == kind && std::ranges::any_of(events.siblings(), isUserFault);
    };
    if (ifFaults(kernel::EventKind::Switch)) {
        events.onEach([this](const kernel::TrackedEvent& event) { noteSwitch(event); });
    } else if (ifFaults(kernel::EventKind::SyscallEntry)) {
        events.onEach([this](const kernel::TrackedEvent& event) {
            if (ThreadState* thread = stateOf(event))
                thread->fault = ThreadState::Fault::None;
        });
    } else if (ifFaults(kernel::EventKind::Waking) || ifFaults(kernel::EventKind::Wakeup)) {
        const kernel::FieldKey tid = events.integer(type.tracepoints == kernel::Tracepoints::Lttng ? "tid" : "pid");
        // sched_wakeup may run on the sleeper's CPU, and so does not tell who woke it.
        const bool namesWaker = type.kind == kernel::EventKind::Waking;
        events.onEach([=, this](const kernel::TrackedEvent& event) {
            endSleep(event, static_cast<Tid>(event.integer(tid)), namesWaker);
        });
    }
}

void MemoryStallTracker::subscribeToStalls(kernel::Subscription& events)
{
    struct Rule {
        std::string_view begin;
        std::string_view end;
        MemoryStall kind;
        bool isCertain = true;
    };
    // LTTng lacks the kernel's events around a whole compaction. It has those around each round that moves pages.
    static constexpr Rule rules[] = {
        {"direct_reclaim_begin", "direct_reclaim_end", MemoryStall::Reclaim},
        {"memcg_reclaim_begin", "memcg_reclaim_end", MemoryStall::CgroupReclaim},
        {"compaction_begin", "compaction_end", MemoryStall::Compaction},
        {"compaction_isolate_migratepages", "compaction_migratepages", MemoryStall::Compaction, false},
    };
    for (const Rule& rule : rules) {
        const bool begins = events.type().name.ends_with(rule.begin);
        if (!(begins || events.type().name.ends_with(rule.end)) || !declares(events, begins ? rule.end : rule.begin) ||
            (!rule.isCertain && declares(events, "compaction_begin")))
            continue;
        RecordedMemory& recorded = m_trace.memory.recordedOn(events.origin().host);
        (rule.kind == MemoryStall::Compaction ? recorded.compaction : recorded.reclaim) = true;
        events.onEach([=, this](const kernel::TrackedEvent& event) {
            ThreadState* thread = stateOf(event);
            if (thread && begins)
                thread->stall = {rule.kind, event.time, rule.isCertain};
            else if (thread && thread->stall && thread->stall->kind == rule.kind)
                closeStall(event.thread, event.time, Span::Ends::Whole);
        });
    }
}

MemoryStallTracker::ThreadState* MemoryStallTracker::stateOf(const kernel::TrackedEvent& event)
{
    const std::vector<TimeRange>& gaps = m_hosts[event.host].gaps;
    return isThread(event.thread) && (gaps.empty() || event.time >= gaps.back().end) ? &m_threads[event.thread]
                                                                                     : nullptr;
}

void MemoryStallTracker::noteFault(const kernel::TrackedEvent& event, bool isInUserMode)
{
    Host& host = m_hosts[event.host];
    host.faults.count(m_trace, event, host.gaps);
    if (isThread(event.thread))
        m_trace.memory.events.append({event.time, event.thread}, m_trace.store);
    if (ThreadState* thread = stateOf(event); thread && isInUserMode) {
        thread->fault = ThreadState::Fault::Taken;
        // It has been back in user mode, so the end of any stall is missing.
        thread->stall.reset();
    }
}

void MemoryStallTracker::noteSwitch(const kernel::TrackedEvent& event)
{
    if (const kernel::LiveThread* next =
            event.cpu == CpuId::Unknown ? nullptr : m_trace.cpus[indexOf(event.cpu)].current)
        endSleep(event, next->tid, false);
    ThreadState* thread = stateOf(event);
    if (!thread || thread->fault == ThreadState::Fault::None || (thread->stall && thread->stall->isCertain))
        return;
    const kernel::LiveThread& leaving = m_trace.thread(event.thread);
    if (m_trace.words.activity(leaving.states.label()).reason == Reason::Uninterruptible && !leaving.isExiting) {
        thread->stall = {MemoryStall::MajorFault, event.time};
        m_hosts[event.host].sleepers[leaving.tid] = leaving.id;
    }
}

void MemoryStallTracker::endSleep(const kernel::TrackedEvent& event, Tid sleeper, bool namesWaker)
{
    Host& host = m_hosts[event.host];
    const auto found = host.sleepers.extract(sleeper);
    if (!found)
        return;
    const ThreadId id = found.mapped();
    ThreadState& thread = m_threads[id];
    if (!thread.stall || thread.stall->kind != MemoryStall::MajorFault)
        return;
    if (namesWaker && host.showsInterrupts && !event.isInInterrupt && event.pid != Tid::Unknown &&
        event.pid == m_trace.thread(id).pid)
        return thread.stall.reset();
    const bool isSure = m_trace.memory.recordedOn(event.host).allCalls;
    if (std::exchange(thread.fault, ThreadState::Fault::Major) != ThreadState::Fault::Major) {
        using Kind = MemoryEvent::Kind;
        m_trace.memory.events.append({event.time, id, 0, isSure ? Kind::MajorFault : Kind::MaybeMajorFault},
                                     m_trace.store);
        if (isSure)
            host.majorFaults.count(m_trace, event, host.gaps);
    }
    closeStall(id, event.time, Span::Ends::Whole);
}

void MemoryStallTracker::closeStall(ThreadId id, Time end, Span::Ends extent)
{
    ThreadState& thread = m_threads[id];
    const Stall stall = *std::exchange(thread.stall, std::nullopt);
    if (stall.kind == MemoryStall::MajorFault && !m_trace.memory.recordedOn(m_trace.thread(id).host).allCalls)
        return;
    if (!thread.lane) {
        thread.lane = &m_trace.lanes.addSpans(
            {.key = memoryStallLaneKey + QString::number(valueOf(id)), .title = "Memory stalls", .thread = id});
    }
    thread.lane->add({{stall.since, std::max(stall.since, end)},
                      m_trace.words.name(memoryStallNames[indexOf(stall.kind)]),
                      Category::Memory,
                      extent});
    m_trace.memory.hasStalls = true;
}

void MemoryStallTracker::interrupt(HostId host, Time time)
{
    m_hosts[host].sleepers.clear();
    std::vector<ThreadId> stalled;
    for (auto& [id, thread] : m_threads) {
        if (m_trace.thread(id).host != host)
            continue;
        thread.fault = ThreadState::Fault::None;
        if (thread.stall && thread.stall->isCertain && !m_trace.thread(id).diedAt)
            stalled.push_back(id);
        else
            thread.stall.reset();
    }
    std::ranges::sort(stalled);
    for (const ThreadId id : stalled)
        closeStall(id, time, Span::Ends::EndMissing);
}

void MemoryStallTracker::noteGap(const kernel::EventGap& gap)
{
    Host& host = m_hosts[gap.host];
    if (host.gaps.empty() || gap.range.begin >= host.gaps.back().end)
        interrupt(gap.host, gap.range.begin);
    appendJoined(host.gaps, gap.range);
    host.faults.noteGap(gap.range);
    host.majorFaults.noteGap(gap.range);
}

void MemoryStallTracker::finish(Time end)
{
    for (auto& [id, host] : m_hosts) {
        interrupt(id, end);
        host.faults.finish(end);
        host.majorFaults.finish(end);
    }
}

} // namespace stallview::trackers
