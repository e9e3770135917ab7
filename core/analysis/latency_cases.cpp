#include "core/analysis/latency.h"

#include <bit>

namespace stallview {
namespace {

/// A wait without a reason comes from the statedump, which does not say when it began.
bool isTimedWait(const Activity& activity, bool withPreemptions)
{
    return activity.state == State::WaitCpu && activity.reason != Reason::None &&
           (withPreemptions || activity.reason != Reason::Preempted);
}

struct LatencyScan {
    const Trace& trace;
    TimeRange range;
    const std::function<void(const LatencyCase&)>& visit;
    const std::stop_token& stop;

    /// Calls `step(time, activity)` for each change of state in the range.
    template <class Step>
    void forEachChange(const Track& track, Step step) const
    {
        track.forEach(range, [&](const Interval& interval) {
            if (interval.range.begin >= range.begin)
                step(interval.range.begin, trace.activity(interval.label));
            return !stop.stop_requested();
        });
    }

    void waits(ThreadId thread, bool withPreemptions) const
    {
        bool isWaiting = false;
        Time since;
        forEachChange(trace.thread(thread).states, [&](Time time, const Activity& now) {
            if (isWaiting && isOnCpu(now.state))
                visit({{since, time}, valueOf(thread), thread});
            isWaiting = isTimedWait(now, withPreemptions);
            since = time;
        });
    }

    void syscalls(ThreadId thread) const
    {
        NameId open = NameId::None;
        Time entered;
        State before = State::Unknown;
        forEachChange(trace.thread(thread).states, [&](Time time, const Activity& now) {
            if (now.state == State::Syscall && now.edge == Edge::Entry) {
                open = now.name;
                entered = time;
            } else if (now.state == State::Running || now.state == State::Unknown) {
                if (open != NameId::None && now.edge == Edge::Return && before == State::Syscall)
                    visit({{entered, time}, valueOf(open), thread});
                open = NameId::None;
            }
            before = now.state;
        });
    }

    void interrupts(CpuId cpu, State wanted) const
    {
        struct Open {
            State state;
            NameId name;
            Time entered;
        };
        std::vector<Open> nested;
        forEachChange(trace.cpu(cpu).states, [&](Time time, const Activity& now) {
            const auto isCurrent = [&](const Open& open) { return open.state == now.state && open.name == now.name; };
            if (now.edge == Edge::Entry && (now.state == State::Irq || now.state == State::Softirq)) {
                // Nothing nests inside itself, so that exit is missing.
                nested.erase(std::ranges::find_if(nested, isCurrent), nested.end());
                nested.push_back({now.state, now.name, time});
                return;
            }
            if (now.edge == Edge::Return && !nested.empty()) {
                if (nested.back().state == wanted)
                    visit({{nested.back().entered, time}, valueOf(nested.back().name), ThreadId::Unknown, cpu});
                nested.pop_back();
            }
            if (!nested.empty() && !isCurrent(nested.back()))
                nested.clear();
        });
    }

    void raises(CpuId id) const
    {
        const Cpu& cpu = trace.cpu(id);
        std::array<std::optional<Time>, 32> raisedAt;
        std::size_t i = cpu.queue.firstFrom(range.begin);
        std::uint32_t before = i > 0 ? cpu.queue[i - 1].raisedSoftirqs : 0;
        for (; i < cpu.queue.size() && cpu.queue[i].time < range.end && !stop.stop_requested(); ++i) {
            const CpuQueue& now = cpu.queue[i];
            for (std::uint32_t changed = before ^ now.raisedSoftirqs; changed != 0; changed &= changed - 1) {
                const auto vector = static_cast<std::uint32_t>(std::countr_zero(changed));
                std::optional<Time>& raised = raisedAt[vector];
                if ((now.raisedSoftirqs >> vector & 1U) != 0) {
                    raised = now.time;
                } else if (raised) {
                    const auto gap = std::ranges::upper_bound(cpu.gaps, *raised, {}, &TimeRange::end);
                    if (gap == cpu.gaps.end() || gap->begin > now.time)
                        visit({{*raised, now.time}, vector, ThreadId::Unknown, id});
                }
            }
            before = now.raisedSoftirqs;
        }
    }
};

} // namespace

void forEachLatency(const Trace& trace, LatencyKind kind, TimeRange range,
                    const std::function<void(const LatencyCase&)>& visit, const std::stop_token& stop)
{
    const LatencyScan scan{trace, range, visit, stop};
    const bool isOfThreads = isWaitForCpu(kind) || kind == LatencyKind::Syscall;
    for (std::size_t i = 0; i < (isOfThreads ? trace.threads.size() : trace.cpus.size()); ++i) {
        if (isWaitForCpu(kind))
            scan.waits(static_cast<ThreadId>(i), kind == LatencyKind::CpuWait);
        else if (kind == LatencyKind::Syscall)
            scan.syscalls(static_cast<ThreadId>(i));
        else if (kind == LatencyKind::SoftirqRaise)
            scan.raises(static_cast<CpuId>(i));
        else
            scan.interrupts(static_cast<CpuId>(i), kind == LatencyKind::Irq ? State::Irq : State::Softirq);
    }
}

std::optional<LatencyCase> longestCutWait(const Trace& trace, LatencyKind kind, TimeRange range)
{
    std::optional<LatencyCase> longest;
    const TimeRange seen = range.clippedTo(trace.span);
    for (std::size_t i = 0; isWaitForCpu(kind) && !seen.empty() && i < trace.threads.size(); ++i) {
        for (const Time edge : {seen.begin, seen.end - 1ns}) {
            const std::optional<Interval> wait = trace.threads[i].states.at(edge);
            const bool isCut = wait && (wait->range.begin < seen.begin || wait->range.end >= seen.end);
            if (isCut && isTimedWait(trace.activity(wait->label), kind == LatencyKind::CpuWait) &&
                (!longest || wait->range.length() > longest->range.length()))
                longest = {wait->range, static_cast<std::uint32_t>(i), static_cast<ThreadId>(i)};
        }
    }
    return longest;
}

QString latencySubjectName(const Trace& trace, LatencyKind kind, std::uint32_t subject)
{
    if (isWaitForCpu(kind))
        return trace.thread(static_cast<ThreadId>(subject)).name;
    if (kind == LatencyKind::SoftirqRaise)
        return softirqName(subject);
    const auto name = static_cast<NameId>(subject);
    return name == NameId::None ? QStringLiteral("unknown") : trace.name(name);
}

} // namespace stallview
