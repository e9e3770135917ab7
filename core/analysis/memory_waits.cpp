#include "core/analysis/memory_waits.h"

namespace stallview::analysis {
namespace {

/// Without fault events: a program blocks uninterruptibly outside a system call only in a fault. A kernel thread does
/// so anywhere, but makes no calls.
bool looksLikeMajorFault(const Trace& trace, const Thread& thread, const Interval& blocked)
{
    const RecordedMemory& recorded = trace.memory.recordedOn(thread.host);
    const Activity activity = trace.activity(blocked.label);
    if (recorded.faults || !recorded.allCalls || activity.reason != Reason::Uninterruptible ||
        activity.name != NameId::None)
        return false;
    const SchedMark* wake = thread.markAt(SchedMark::Kind::Wake, blocked.range.end);
    // A call whose entry was lost looks like none.
    const StateTotals before = thread.states.totals({thread.states.extent().begin, blocked.range.begin});
    const bool hasLostEvents = std::ranges::any_of(trace.cpus, [&](const Cpu& cpu) {
        const auto next = std::ranges::upper_bound(cpu.gaps, blocked.range.begin, {}, &TimeRange::begin);
        return cpu.host == thread.host && next != cpu.gaps.begin() &&
               thread.states.totals(
                   {std::min(std::prev(next)->end, blocked.range.begin), blocked.range.begin})[State::Syscall] == 0ns;
    });
    return wake && wake->waker == Waker::Disk && before[State::Syscall] > 0ns && !hasLostEvents;
}

/// None if it has no stalls.
LaneId memoryStallLane(const Trace& trace, ThreadId thread)
{
    for (const LaneId id : trace.thread(thread).lanes) {
        if (trace.lane(id).spans() && trace.lane(id).info.key.startsWith(QLatin1String(memoryStallLaneKey)))
            return id;
    }
    return LaneId::None;
}

} // namespace

std::vector<MemoryWait> memoryStalls(const Trace& trace, ThreadId thread, TimeRange range)
{
    std::vector<MemoryWait> stalls;
    const LaneId lane = memoryStallLane(trace, thread);
    if (lane == LaneId::None)
        return stalls;
    for (const SpanLevel& level : trace.lane(lane).spans()->levels) {
        level.forEach(range, [&](const Span& span) {
            const QString name = trace.name(span.name);
            const auto* known =
                std::ranges::find_if(memoryStallNames, [&](const char* each) { return name == QLatin1String(each); });
            if (known != memoryStallNames.end())
                stalls.push_back({static_cast<MemoryStall>(known - memoryStallNames.begin()), span.range});
        });
    }
    return stalls;
}

bool waitsForMemory(const Trace& trace, ThreadId thread, Time time)
{
    const std::optional<Interval> interval = trace.thread(thread).states.at(time);
    return interval && interval->state() == State::Blocked &&
           (!memoryStalls(trace, thread, {time, time + 1ns}).empty() ||
            looksLikeMajorFault(trace, trace.thread(thread), *interval));
}

} // namespace stallview::analysis
