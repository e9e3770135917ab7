#include "core/analysis/cpu_waits.h"

#include <map>

namespace stallview {
namespace {

/// Far more than leaving the deepest idle state takes, and a quarter of the usual period of a CPU quota.
constexpr Duration longestIdleExit = 25ms;

NameId prevailingInterrupt(const Trace& trace, const Cpu& cpu, TimeRange range)
{
    const StateTotals totals = cpu.states.totals(range);
    if ((totals[State::Irq] + totals[State::Softirq]) * 2 <= range.length())
        return NameId::None;
    std::map<NameId, Duration> byName;
    cpu.states.forEach(range, [&](const Interval& interval) {
        if (interval.state() == State::Irq || interval.state() == State::Softirq)
            byName[trace.activity(interval.label).name] += interval.range.clippedTo(range).length();
        return true;
    });
    return std::ranges::max_element(byName, {}, [](const auto& entry) { return entry.second; })->first;
}

/// Adds the time in one CPU's queue. `wasPreemptedHere` means that the thread ran there until the wait began.
void addTimeInQueue(std::vector<CpuWait>& waits, const Trace& trace, CpuId id, TimeRange range, bool wasPreemptedHere)
{
    if (range.empty())
        return;
    if (id == CpuId::Unknown) {
        waits.push_back({range});
        return;
    }
    const std::size_t first = waits.size();
    Duration idle{};
    forEachTurn(trace.cpu(id), range, [&](TimeRange turn, ThreadId holder) {
        // An idle CPU is always woken by an interrupt, which is not to blame.
        const bool isWakingUp = holder == ThreadId::Idle && turn.length() < longestIdleExit;
        const NameId interrupt = isWakingUp ? NameId::None : prevailingInterrupt(trace, trace.cpu(id), turn);
        waits.push_back({turn, id, holder, interrupt});
        if (holder == ThreadId::Idle && interrupt == NameId::None)
            idle = std::max(idle, turn.length());
    });
    // Whatever else runs on the CPU meanwhile takes nothing from a throttled thread.
    if (idle >= longestIdleExit || (wasPreemptedHere && idle > 0ns)) {
        for (CpuWait& wait : std::span(waits).subspan(first))
            wait.isThrottled = wait.holder != ThreadId::Unknown;
    }
}

} // namespace

void forEachTurn(const Cpu& cpu, TimeRange range, const std::function<void(TimeRange, ThreadId)>& visit)
{
    Time from = range.begin;
    for (std::size_t next = cpu.turns.firstFrom(from + 1ns); from < range.end; ++next) {
        const Time until = next < cpu.turns.size() ? std::min(range.end, cpu.turns[next].time) : range.end;
        if (until > from)
            visit({from, until}, next > 0 ? cpu.turns[next - 1].thread : ThreadId::Unknown);
        from = until;
    }
}

std::vector<CpuWait> cpuWaits(const Trace& trace, const PathSegment& waiting)
{
    const Column<SchedMark>& marks = trace.thread(waiting.thread).marks;
    std::size_t next = marks.firstFrom(waiting.range.begin + 1ns);
    CpuId queue = next > 0 ? marks[next - 1].cpu : CpuId::Unknown;
    bool wasPreemptedHere = trace.activity(waiting.label).reason == Reason::Preempted && next > 0 &&
                            marks[next - 1].kind == SchedMark::Kind::Run;
    std::vector<CpuWait> waits;
    Time from = waiting.range.begin;
    for (; next < marks.size() && marks[next].time < waiting.range.end; ++next) {
        addTimeInQueue(waits, trace, queue, {from, marks[next].time}, wasPreemptedHere);
        from = marks[next].time;
        queue = marks[next].cpu;
        wasPreemptedHere = false;
    }
    // Without sched_migrate_task, a thread that ends up elsewhere changed queues at an unknown time. A wake-up names
    // the CPU that it last ran on, so it most likely moved at once.
    const SchedMark* end = next < marks.size() ? &marks[next] : nullptr;
    if (end && end->kind == SchedMark::Kind::Run && end->cpu != queue &&
        trace.activity(waiting.label).reason != Reason::Preempted)
        queue = end->cpu;
    addTimeInQueue(waits, trace, queue, {from, waiting.range.end}, wasPreemptedHere);
    return waits;
}

} // namespace stallview
