#include "core/analysis/cpu_waits.h"

#include <map>
#include <tuple>

namespace stallview::analysis {
namespace {

/// Far more than leaving the deepest idle state takes, and a quarter of the usual period of a CPU quota.
constexpr Duration longestIdleExit = 25ms;

NameId prevailingInterrupt(const Trace& trace, const Cpu& cpu, TimeRange range, const StateTotals& totals)
{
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
    const Cpu& cpu = trace.cpu(id);
    std::vector<Time> edges{range.begin};
    forEachTurn(cpu, range, [&](TimeRange turn, ThreadId holder) {
        waits.push_back({turn, id, holder});
        edges.push_back(turn.end);
    });
    std::vector<StateTotals> totals(edges.size() - 1);
    cpu.states.bucketTotals(edges, totals);
    for (std::size_t i = 0; i < totals.size(); ++i) {
        CpuWait& wait = waits[first + i];
        // An idle CPU is always woken by an interrupt, which is not to blame.
        const bool isWakingUp = wait.holder == ThreadId::Idle && wait.range.length() < longestIdleExit;
        wait.interrupt = isWakingUp ? NameId::None : prevailingInterrupt(trace, cpu, wait.range, totals[i]);
        if (wait.holder == ThreadId::Idle && wait.interrupt == NameId::None)
            idle = std::max(idle, wait.range.length());
    }
    // Whatever else runs on the CPU meanwhile takes nothing from a throttled thread.
    if (idle >= longestIdleExit || (wasPreemptedHere && idle > 0ns)) {
        for (CpuWait& wait : std::span(waits).subspan(first))
            wait.isThrottled = wait.holder != ThreadId::Unknown;
    }
}

/// Adds the end of a wait that began in the queue of `from` and ended on `to`, with no sched_migrate_task in between.
/// An idle CPU then proves no throttling: the thread may have been in the other queue.
void addUnseenMove(std::vector<CpuWait>& waits, const Trace& trace, const PathSegment& waiting, Time queued, CpuId from,
                   CpuId to)
{
    const TimeRange range = waiting.range;
    const std::size_t first = waits.size();
    if (trace.activity(waiting.label).reason != Reason::Preempted) {
        // A wake-up names the CPU that the thread last ran on, so it most likely moved at once.
        addTimeInQueue(waits, trace, to, range, false);
        if (std::any_of(waits.begin() + std::ptrdiff_t(first), waits.end(), std::mem_fn(&CpuWait::isThrottled))) {
            waits.resize(first);
            waits.push_back({.range = range, .movedUnseen = true});
        }
        return;
    }
    // No move explains a CPU that gives up a runnable thread for the idle task.
    if (from == CpuId::Unknown || trace.cpu(from).threadAt(queued) == ThreadId::Idle)
        return addTimeInQueue(waits, trace, from, range, true);
    Time emptied = range.end;
    forEachTurn(trace.cpu(from), {queued, range.end}, [&](TimeRange turn, ThreadId holder) {
        if (holder == ThreadId::Idle)
            emptied = std::min(emptied, std::max(turn.begin, range.begin));
    });
    addTimeInQueue(waits, trace, from, {range.begin, emptied}, false);
    if (emptied < range.end)
        waits.push_back({.range = {emptied, range.end}, .movedUnseen = true});
}

NameId prevailingSyscall(const Trace& trace, ThreadId holder, const std::vector<CpuWait>& parts)
{
    std::map<NameId, Duration> byName;
    Duration held{};
    for (const CpuWait& part : parts) {
        if (part.holder != holder)
            continue;
        held += part.range.length();
        trace.thread(holder).states.forEach(part.range, [&](const Interval& interval) {
            if (interval.state() == State::Syscall)
                byName[trace.activity(interval.label).name] += interval.range.clippedTo(part.range).length();
            return true;
        });
    }
    const auto most = std::ranges::find_if(byName, [&](const auto& entry) { return entry.second * 2 > held; });
    return most == byName.end() ? NameId::None : most->first;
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
    const TimeRange rest{from, waiting.range.end};
    if (next < marks.size() && marks[next].kind == SchedMark::Kind::Run && marks[next].cpu != queue) {
        const std::optional<Interval> whole = trace.thread(waiting.thread).states.at(from);
        const Time queued = std::max(whole ? whole->range.begin : from, next > 0 ? marks[next - 1].time : from);
        addUnseenMove(waits, trace, {rest, waiting.thread, waiting.label}, queued, queue, marks[next].cpu);
    } else {
        addTimeInQueue(waits, trace, queue, rest, wasPreemptedHere);
    }
    return waits;
}

std::vector<CpuHolder> cpuHolders(const Trace& trace, ThreadId thread, TimeRange wait)
{
    const std::optional<Interval> interval = trace.thread(thread).states.at(wait.begin);
    if (!interval || interval->state() != State::WaitCpu)
        return {};
    std::map<std::tuple<bool, NameId, ThreadId>, CpuHolder> singles;
    std::vector<CpuWait> parts = cpuWaits(trace, segmentOf(trace, thread, *interval, wait));
    for (CpuWait& part : parts) {
        part.interrupt = part.isThrottled ? NameId::None : part.interrupt;
        part.holder = part.isThrottled || part.interrupt != NameId::None ? ThreadId::Unknown : part.holder;
        singles.try_emplace({part.isThrottled, part.interrupt, part.holder}, CpuHolder{part, 1}).first->second.time +=
            part.range.length();
    }
    std::vector<CpuHolder> longestFirst;
    longestFirst.reserve(singles.size());
    for (const auto& single : singles)
        longestFirst.push_back(single.second);
    std::ranges::stable_sort(longestFirst, std::greater(), &CpuHolder::time);

    std::vector<CpuHolder> holders;
    std::map<QString, std::size_t> byName;
    for (const CpuHolder& single : longestFirst) {
        const ThreadId holder = single.example.holder;
        const std::size_t position = isThread(holder)
                                         ? byName.try_emplace(trace.thread(holder).name, holders.size()).first->second
                                         : holders.size();
        if (position == holders.size())
            holders.push_back({single.example});
        ++holders[position].threads;
        holders[position].time += single.time;
    }
    std::ranges::stable_sort(holders, std::greater(), &CpuHolder::time);
    for (CpuHolder& holder : std::span(holders).first(std::min(holders.size(), mostNamedCpuHolders))) {
        if (isThread(holder.example.holder))
            holder.syscall = prevailingSyscall(trace, holder.example.holder, parts);
    }
    return holders;
}

} // namespace stallview::analysis
