#include "core/trackers/page_tracker.h"

#include <limits>

namespace stallview::trackers {
namespace {

/// More than any kernel allocates at once, and what MemoryEvent::pages holds.
constexpr std::uint64_t largestOrder = 14;
constexpr std::size_t mostLanes = 8;
constexpr std::int64_t leastPagesForLane = 256;

struct Process {
    const kernel::LiveThread* leader = nullptr;
    /// From when on its pages are not known.
    Time lostAt = Time::max();
    std::int64_t pages = 0;
    std::int64_t peak = 0;
    CounterLaneBuilder* lane = nullptr;
};

/// The process of each thread. A pid that is used again is another process.
std::vector<Process*> processesOfThreads(kernel::LiveTrace& trace, std::deque<Process>& processes)
{
    std::map<std::pair<HostId, Tid>, Process*> latest;
    std::vector<Process*> byThread;
    for (kernel::LiveThread& thread : trace.threads) {
        const bool leads = thread.tid == thread.pid || thread.pid == Tid::Unknown;
        Process*& process = latest[{thread.host, leads ? thread.tid : thread.pid}];
        if (!process || (leads && process->leader->tid == thread.tid)) {
            process = &processes.emplace_back(Process{&thread});
            const std::vector<TimeRange>& gaps = trace.memory.recordedOn(thread.host).gaps;
            const auto gap = std::ranges::upper_bound(gaps, thread.states.begin(), {}, &TimeRange::end);
            process->lostAt = gap == gaps.end() ? Time::max() : gap->begin;
        }
        process->leader = leads ? &thread : process->leader;
        byThread.push_back(process);
    }
    return byThread;
}

void addLanes(kernel::LiveTrace& trace, std::deque<Process>& processes)
{
    std::vector<Process*> largest;
    for (Process& process : processes) {
        if (process.peak >= leastPagesForLane)
            largest.push_back(&process);
    }
    std::ranges::stable_sort(largest, std::greater(), &Process::peak);
    std::map<HostId, std::size_t> counts;
    for (Process* process : largest) {
        const kernel::LiveThread& leader = *process->leader;
        const std::size_t rank = counts[leader.host]++;
        if (rank >= mostLanes)
            continue;
        process->lane = &trace.lanes.addCounter(
            {.key = QStringLiteral("memory/%1/held/%2").arg(valueOf(leader.host)).arg(rank),
             .title = "Pages of " + leader.name + " (" + QString::number(valueOf(leader.tid)) + ')',
             .group = trace.lanes.resourcesOf(leader.host)},
            {.unit = CounterStyle::Unit::Bytes, .category = Category::Memory});
        process->lane->set(leader.states.begin(), 0);
    }
}

} // namespace

void PageTracker::subscribe(kernel::Subscription& events)
{
    const auto allocates = [](const kernel::EventType& type) { return type.name.ends_with("mm_page_alloc"); };
    const auto frees = [](const kernel::EventType& type) { return type.name.ends_with("mm_page_free"); };
    const bool isAllocation = allocates(events.type());
    if (events.type().kind != kernel::EventKind::Other || !(isAllocation || frees(events.type())) ||
        std::ranges::none_of(events.siblings(), allocates) || std::ranges::none_of(events.siblings(), frees))
        return;
    const kernel::FieldKey frame = events.integer("pfn");
    const kernel::FieldKey order = events.integer("order");
    if (frame == kernel::FieldKey::None || order == kernel::FieldKey::None)
        return;
    m_trace.memory.recordedOn(events.origin().host).pages = true;
    events.onEach([=, this](const kernel::TrackedEvent& event) {
        // A failed allocation has the frame -1, as an unsigned long.
        const bool hasFailed =
            event.integer(frame) < 0 || event.bits(frame) == std::numeric_limits<std::uint32_t>::max();
        const std::vector<TimeRange>& gaps = m_trace.memory.recordedOn(event.host).gaps;
        if (hasFailed || event.bits(order) > largestOrder || (!gaps.empty() && event.time < gaps.back().end))
            return;
        const bool isOwned = isAllocation && isThread(event.thread) && !event.isInInterrupt;
        giveTo(isOwned ? event.thread : ThreadId::Unknown, event, event.bits(frame), event.bits(order));
    });
}

/// A page that is allocated again has been freed, even if no event said so.
void PageTracker::giveTo(ThreadId owner, const kernel::TrackedEvent& event, std::uint64_t firstPage,
                         std::uint64_t order)
{
    const auto note = [&](ThreadId thread, int pages) {
        if (isThread(thread))
            m_trace.memory.events.append({event.time, thread, std::int16_t(pages), MemoryEvent::Kind::Pages},
                                         m_trace.store);
    };
    auto& owners = m_owners[event.host];
    const int count = 1 << order;
    ThreadId loser = ThreadId::Unknown;
    int lost = 0;
    for (std::uint64_t page = firstPage; page < firstPage + count; ++page) {
        if (!isThread(owner) && !owners.contains(page / Owners::count))
            continue;
        const ThreadId before = std::exchange(owners[page / Owners::count].byPage[page % Owners::count], owner);
        if (before != loser)
            note(std::exchange(loser, before), -std::exchange(lost, 0));
        ++lost;
    }
    note(loser, -lost);
    note(owner, count);
}

void PageTracker::noteGap(const kernel::EventGap& gap)
{
    m_owners.erase(gap.host);
    appendJoined(m_trace.memory.recordedOn(gap.host).gaps, gap.range);
}

/// Only now is it known which processes grew most.
void PageTracker::finish(Time end)
{
    if (std::ranges::none_of(m_trace.memory.recordedByHost, &RecordedMemory::pages))
        return;
    const Column<MemoryEvent> events = m_trace.memory.events.snapshot();
    m_trace.store.flush();
    std::deque<Process> processes;
    const std::vector<Process*> byThread = processesOfThreads(m_trace, processes);
    const auto replay = [&] {
        for (Process& process : processes)
            process.pages = 0;
        for (std::size_t i = 0; i < events.size(); ++i) {
            const MemoryEvent event = events[i];
            Process& process = *byThread[indexOf(event.thread)];
            if (event.pages == 0 || event.time >= process.lostAt)
                continue;
            process.pages += event.pages;
            process.peak = std::max(process.peak, process.pages);
            if (process.lane)
                process.lane->set(event.time, double(process.pages * pageBytes));
        }
    };
    replay();
    addLanes(m_trace, processes);
    replay();
    for (const Process& process : processes) {
        if (!process.lane)
            continue;
        if (process.lostAt < end)
            process.lane->set(process.lostAt, CounterPoint::unknown);
        process.lane->set(end, process.lane->value());
    }
}

} // namespace stallview::trackers
