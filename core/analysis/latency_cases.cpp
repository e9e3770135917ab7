#include "core/analysis/latency.h"

#include "core/analysis/disk_queue.h"
#include "core/analysis/kernel_facts.h"
#include "core/analysis/spans.h"
#include "core/analysis/track_scan.h"
#include "core/model/recordable.h"

#include <bit>

namespace stallview::analysis {
namespace {

/// A wait without a reason comes from the statedump, which does not say when it began.
bool isTimedWait(const Activity& activity, bool withPreemptions)
{
    return activity.state == State::WaitCpu && activity.reason != Reason::None &&
           (withPreemptions || activity.reason != Reason::Preempted);
}

bool isInterruptState(State state)
{
    return state == State::Irq || state == State::Softirq;
}

struct LatencyScan {
    const Trace& trace;
    TimeRange range;
    const std::function<void(const LatencyCase&)>& visit;
    const ThreadChoice& threads;
    const std::stop_token& stop;
    ScanPart part;

    /// The positions of the threads or CPUs that fall to this part.
    template <class Owner>
    std::pair<std::size_t, std::size_t> partOf(const std::vector<Owner>& owners) const
    {
        if (part.count == 1)
            return {0, owners.size()};
        std::vector<std::size_t> before{0};
        for (const Owner& owner : owners)
            before.push_back(before.back() + owner.states.intervalsAtMost(range) + 1);
        const auto firstOf = [&](std::size_t index) {
            return std::size_t(std::ranges::lower_bound(before, before.back() * index / part.count) - before.begin());
        };
        return {firstOf(part.index), firstOf(part.index + 1)};
    }

    template <class... Rest>
    void eachThread(void (LatencyScan::*scan)(ThreadId, Rest...) const, Rest... rest) const
    {
        for (auto [i, end] = partOf(trace.threads); i < end; ++i) {
            if (trace.threads[i].hasStates() && threads.passes(trace, static_cast<ThreadId>(i)))
                (this->*scan)(static_cast<ThreadId>(i), rest...);
        }
    }

    template <class... Rest>
    void eachCpu(void (LatencyScan::*scan)(CpuId, Rest...) const, Rest... rest) const
    {
        for (auto [i, end] = partOf(trace.cpus); i < end; ++i)
            (this->*scan)(static_cast<CpuId>(i), rest...);
    }

    /// Calls `step(time, label)` for each change in the range to a wanted state.
    template <class IsWanted, class Step>
    void forEachChange(const Track& track, IsWanted isWanted, Step step) const
    {
        scanTrack(track, range, stop, isWanted, [&, first = range.begin](const Interval& interval) {
            if (interval.range.begin >= first)
                step(interval.range.begin, interval.label);
        });
    }

    /// Calls `step(wait, label)` for each wait that ends on a CPU.
    template <class Step>
    void forEachWait(const Thread& thread, bool withPreemptions, Step step) const
    {
        bool isWaiting = false;
        Label before;
        Time since;
        const auto matters = [&](State state) { return isWaiting || state == State::WaitCpu; };
        forEachChange(thread.states, matters, [&](Time time, Label now) {
            if (isWaiting && isOnCpu(now.state()))
                step(TimeRange{since, time}, before);
            isWaiting = now.state() == State::WaitCpu && isTimedWait(trace.activity(now), withPreemptions);
            before = now;
            since = time;
        });
    }

    void waits(ThreadId id, bool withPreemptions) const
    {
        forEachWait(trace.thread(id), withPreemptions, [&](TimeRange wait, Label) { visit({wait, valueOf(id), id}); });
    }

    void timesInQueue(ThreadId id) const
    {
        const Thread& thread = trace.thread(id);
        std::size_t next = thread.marks.firstFrom(range.begin);
        forEachWait(thread, true, [&](TimeRange wait, Label label) {
            next = thread.marks.partitionPointNear(next, [&](const SchedMark& mark) { return mark.time < wait.end; });
            const SchedMark* const run = thread.markAt(SchedMark::Kind::Run, wait.end, next);
            const std::optional<Duration> delay = trace.activity(label).reason != Reason::Woken ? 0ns
                                                  : run                                         ? run->queuedAfter()
                                                                                                : std::nullopt;
            if (delay)
                visit({{wait.begin + *delay, wait.end}, valueOf(id), id});
        });
    }

    void timers(ThreadId id) const
    {
        const Thread& thread = trace.thread(id);
        for (std::size_t i = thread.marks.firstFrom(range.begin); i < thread.marks.size(); ++i) {
            const SchedMark& mark = thread.marks[i];
            if (mark.time >= range.end || stop.stop_requested())
                return;
            if (mark.kind != SchedMark::Kind::Due || mark.dueTime() < range.begin)
                continue;
            // A thread that runs in the nanosecond of its wake-up has no wait.
            const std::optional<Interval> wait = thread.states.at(mark.time);
            const Time runs = wait && wait->state() == State::WaitCpu ? wait->range.end : mark.time;
            const std::optional<Interval> after = thread.states.at(runs);
            if (runs < range.end && after && isOnCpu(after->state()))
                visit({{mark.dueTime(), runs}, valueOf(id), id});
        }
    }

    void spans() const
    {
        SameNames names(trace);
        const auto offer = [&](const FoundSpan& found) {
            const TimeRange whole = found.span->range;
            if (found.isTimed() && whole.begin >= range.begin && whole.end < range.end)
                visit(found.asCase(valueOf(names.first(found.span->name))));
        };
        if (part.index == 0)
            forEachSpan(trace, {.range = range, .threads = threads}, offer, stop);
    }

    void diskRequests() const
    {
        for (std::uint32_t disk = part.index; disk < trace.io.disks.size() && !stop.stop_requested();
             disk += part.count) {
            forEachRequestIn(trace.io.disks[disk], range, [&](const DiskRequest& request) {
                if (request.isTimed() && request.queued >= range.begin && request.time < range.end &&
                    threads.passes(trace, request.asker))
                    visit({request.range(), disk, request.asker});
            });
        }
    }

    void syscalls(ThreadId thread) const
    {
        NameId open = NameId::None;
        Time entered;
        State before = State::Unknown;
        forEachChange(trace.thread(thread).states, anyState, [&](Time time, Label now) {
            if (now.state() == State::Syscall) {
                if (trace.activity(now).edge == Edge::Entry) {
                    open = trace.activity(now).name;
                    entered = time;
                }
            } else if (now.state() == State::Running || now.state() == State::Unknown) {
                if (open != NameId::None && before == State::Syscall && trace.activity(now).edge == Edge::Return)
                    visit({{entered, time}, valueOf(open), thread});
                open = NameId::None;
            }
            before = now.state();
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
        const auto matters = [&](State state) { return !nested.empty() || isInterruptState(state); };
        forEachChange(trace.cpu(cpu).states, matters, [&](Time time, Label label) {
            const Activity now = trace.activity(label);
            const auto isCurrent = [&](const Open& open) { return open.state == now.state && open.name == now.name; };
            if (now.edge == Edge::Entry && isInterruptState(now.state)) {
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
                } else if (raised && firstMomentIn(cpu.gaps, *raised) > now.time) {
                    visit({{*raised, now.time}, vector, ThreadId::Unknown, id});
                }
            }
            before = now.raisedSoftirqs;
        }
    }
};

Recordables lackedForWaits(const Trace&, const Recorded& recorded)
{
    return recorded.wakeups && recorded.switches ? Recordables()
                                                 : Recordables{Recordable::Switches, Recordable::Wakeups};
}

Recordables lackedForRunQueues(const Trace& trace, const Recorded& recorded)
{
    return hasEventEndingIn(trace, u"sched_wakeup") ? lackedForWaits(trace, recorded)
                                                    : Recordables{Recordable::Switches, Recordable::Wakeups};
}

Recordables lackedForTimers(const Trace& trace, const Recorded& recorded)
{
    const auto has = [&](QStringView end) { return hasEventEndingIn(trace, end); };
    return has(u"hrtimer_start") && has(u"hrtimer_expire_entry") && has(u"hrtimer_expire_exit")
               ? lackedForWaits(trace, recorded)
               : Recordables{Recordable::Timers, Recordable::Switches, Recordable::Wakers};
}

Recordables lackedForSyscalls(const Trace&, const Recorded& recorded)
{
    if (!recorded.syscalls)
        return {Recordable::Syscalls};
    return recorded.switches ? Recordables() : Recordables{Recordable::Switches};
}

Recordables lackedForSoftirqs(const Trace&, const Recorded& recorded)
{
    return recorded.softirqs ? Recordables() : Recordables{Recordable::Softirqs};
}

Recordables lackedForDisks(const Trace& trace, const Recorded&)
{
    const auto isTimed = [](const RecordedIo& recorded) { return recorded.completions && recorded.issues; };
    return std::ranges::any_of(trace.io.recordedByHost, isTimed) ? Recordables()
                                                                 : Recordables{Recordable::DiskRequests};
}

struct KindEntry {
    LatencyKindInfo info;
    void (*scan)(const LatencyScan&);
};

/// In the order of LatencyKind. Commands and the panel take all that they know of a kind from here.
constexpr std::array<KindEntry, latencyKinds.size()> kindEntries{{
    {{"wakeup", "Wake-ups", "From a thread's wake-up until it gets a CPU", LatencySubject::Thread, State::WaitCpu,
      lackedForWaits},
     [](const LatencyScan& scan) { scan.eachThread(&LatencyScan::waits, false); }},
    {{"cpu-wait", "CPU waits", "Every wait for a CPU, after a wake-up or a preemption", LatencySubject::Thread,
      State::WaitCpu, lackedForWaits, LatencyKindInfo::Listed::OnRequest},
     [](const LatencyScan& scan) { scan.eachThread(&LatencyScan::waits, true); }},
    {{"run-queue", "Run queues",
      "The part of each wait for a CPU that the kernel's schedstat counts: from sched_wakeup or a preemption",
      LatencySubject::Thread, State::WaitCpu, lackedForRunQueues, LatencyKindInfo::Listed::OnRequest},
     [](const LatencyScan& scan) { scan.eachThread(&LatencyScan::timesInQueue); }},
    {{"syscall", "System calls", "From a system call's entry to its exit", LatencySubject::Name, State::Syscall,
      lackedForSyscalls},
     [](const LatencyScan& scan) { scan.eachThread(&LatencyScan::syscalls); }},
    {{"irq", "IRQs", "From a hard interrupt's entry to its exit", LatencySubject::Name, State::Irq,
      [](const Trace&, const Recorded& recorded) {
          return recorded.irqs ? Recordables() : Recordables{Recordable::Irqs};
      }},
     [](const LatencyScan& scan) { scan.eachCpu(&LatencyScan::interrupts, State::Irq); }},
    {{"softirq", "Softirqs", "From a softirq's entry to its exit", LatencySubject::Name, State::Softirq,
      lackedForSoftirqs},
     [](const LatencyScan& scan) { scan.eachCpu(&LatencyScan::interrupts, State::Softirq); }},
    {{"softirq", "Softirq delays", "From raising a softirq until it is served", LatencySubject::SoftirqVector,
      State::Softirq, lackedForSoftirqs},
     [](const LatencyScan& scan) { scan.eachCpu(&LatencyScan::raises); }},
    {{"timer", "Timers", "From the time when a thread's timer was due until the thread gets a CPU",
      LatencySubject::Thread, State::WaitCpu, lackedForTimers, LatencyKindInfo::Listed::OnRequest},
     [](const LatencyScan& scan) { scan.eachThread(&LatencyScan::timers); }},
    {{"span", "Spans", "The program's own requests, waits and function calls", LatencySubject::Name, State::Running,
      [](const Trace&, const Recorded&) { return Recordables(); }, LatencyKindInfo::Listed::OnRequest},
     [](const LatencyScan& scan) { scan.spans(); }},
    {{"disk", "Disks", "From when a disk request is queued until it is completed", LatencySubject::Disk, Category::Disk,
      lackedForDisks, LatencyKindInfo::Listed::OnRequest},
     [](const LatencyScan& scan) { scan.diskRequests(); }},
}};

/// An interrupt counts for the thread that it took the CPU from.
ThreadId threadHitBy(const Trace& trace, const LatencyCase& one)
{
    return one.cpu == CpuId::Unknown ? one.thread : trace.cpu(one.cpu).threadAt(one.range.begin);
}

} // namespace

const LatencyKindInfo& infoOf(LatencyKind kind)
{
    return kindEntries.at(indexOf(kind)).info;
}

std::optional<Priority> priorityOf(const Trace& trace, LatencyKind kind, const LatencyCase& one)
{
    // The trace tells a priority only when the thread is switched in, which is how a wait ends.
    return priorityAt(trace, threadHitBy(trace, one), isWaitForCpu(kind) ? one.range.end : one.range.begin);
}

bool LatencyFilter::passes(const Trace& trace, LatencyKind kind, const LatencyCase& one) const
{
    return (!onlyRealTime || isRealTime(priorityOf(trace, kind, one))) &&
           threads.passes(trace, threadHitBy(trace, one));
}

void forEachLatency(const Trace& trace, LatencyKind kind, TimeRange range,
                    const std::function<void(const LatencyCase&)>& visit, const LatencyFilter& filter,
                    const std::stop_token& stop, ScanPart part)
{
    const std::function<void(const LatencyCase&)> visitChosen = [&](const LatencyCase& one) {
        // The scan has already chosen among threads.
        if ((isThread(one.thread) && !filter.onlyRealTime) || filter.passes(trace, kind, one))
            visit(one);
    };
    const bool takesAll = filter.threads.isEveryThread() && !filter.onlyRealTime;
    kindEntries.at(indexOf(kind)).scan({trace, range, takesAll ? visit : visitChosen, filter.threads, stop, part});
}

std::optional<LatencyCase> longestCutWait(const Trace& trace, LatencyKind kind, TimeRange range,
                                          const LatencyFilter& filter)
{
    std::optional<LatencyCase> longest;
    const TimeRange seen = range.clippedTo(trace.extent);
    const bool isOfWaits = kind == LatencyKind::Wakeup || kind == LatencyKind::CpuWait;
    for (std::size_t i = 0; isOfWaits && !seen.empty() && i < trace.threads.size(); ++i) {
        for (const Time edge : {seen.begin, seen.end - 1ns}) {
            const std::optional<Interval> wait = trace.threads[i].states.at(edge);
            const bool isCut = wait && (wait->range.begin < seen.begin || wait->range.end >= seen.end);
            if (!isCut || !isTimedWait(trace.activity(wait->label), kind == LatencyKind::CpuWait))
                continue;
            const LatencyCase one{wait->range, static_cast<std::uint32_t>(i), static_cast<ThreadId>(i)};
            if ((!longest || one.range.length() > longest->range.length()) && filter.passes(trace, kind, one))
                longest = one;
        }
    }
    return longest;
}

QString latencySubjectName(const Trace& trace, LatencyKind kind, std::uint32_t subject)
{
    if (isWaitForCpu(kind))
        return trace.thread(static_cast<ThreadId>(subject)).name;
    if (infoOf(kind).subject == LatencySubject::SoftirqVector)
        return softirqName(subject);
    if (infoOf(kind).subject == LatencySubject::Disk)
        return diskName(trace, static_cast<DiskId>(subject));
    const auto name = static_cast<NameId>(subject);
    return name == NameId::None ? QStringLiteral("unknown") : trace.name(name);
}

} // namespace stallview::analysis
