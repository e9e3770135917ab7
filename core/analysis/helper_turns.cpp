#include "core/analysis/helper_turns.h"

#include "core/analysis/kernel_facts.h"

namespace stallview::analysis {
namespace {

/// When the thread was last woken up to the range's end, or else the range's begin.
Time lastWokenIn(const Thread& thread, TimeRange range)
{
    const SchedMark* const wake = thread.lastMark(SchedMark::Kind::Wake, range.end, range.begin);
    return wake ? wake->time : range.begin;
}

/// Since when the softirq had been pending that the CPU serves at the range's end. None if that was before the range.
std::optional<Time> raisedIn(const Cpu& cpu, const QString& softirq, TimeRange range)
{
    constexpr unsigned vectors = 10;
    std::uint32_t bit = 0;
    for (unsigned vector = 0; vector < vectors; ++vector)
        bit |= softirqName(vector) == softirq ? 1U << vector : 0;
    std::optional<Time> raised;
    for (std::size_t i = cpu.queue.firstFrom(range.end); i-- > 0;) {
        const bool isPending = (cpu.queue[i].raisedSoftirqs & bit) != 0;
        if (raised && !isPending)
            break;
        if (cpu.queue[i].time < range.begin)
            return std::nullopt;
        raised = isPending ? std::optional(cpu.queue[i].time) : std::nullopt;
    }
    return raised;
}

std::vector<PathStay> relayTurns(const Trace& trace, ThreadId relay, const SchedMark& wake, TimeRange wait)
{
    const Thread& server = trace.thread(relay);
    std::vector<PathStay> turns{{relay, {lastWokenIn(server, wait), wait.end}}};
    const SchedMark* const running = server.marks.latestAt(wait.end);
    if (!running || running->cpu == CpuId::Unknown)
        return turns;
    const Cpu& cpu = trace.cpu(running->cpu);
    const std::optional<Time> raised = raisedIn(cpu, trace.name(wake.name()), wait);
    if (!raised)
        return turns;
    // It may have been waiting for its CPU with other work, long before this came.
    turns.front().range.begin = std::max(turns.front().range.begin, *raised);
    const ThreadId raiser = cpu.threadAt(*raised);
    const std::optional<Interval> raising = cpu.states.at(*raised);
    if (isKernelHelper(trace, raiser) && raising && raising->state() != State::Irq &&
        trace.thread(raiser).name.startsWith(QLatin1String("irq/")))
        turns.insert(turns.begin(), {raiser, {lastWokenIn(trace.thread(raiser), {wait.begin, *raised}), *raised}});
    return turns;
}

} // namespace

std::vector<PathStay> helperTurnsIn(const Trace& trace, const PathSegment& blocked)
{
    if (!blocked.wake)
        return {};
    if (blocked.wake->waker != Waker::Thread) {
        const SchedMark* const relay = trace.thread(blocked.thread).markAt(SchedMark::Kind::Relay, blocked.range.end);
        return relay ? relayTurns(trace, relay->wakerThread(), *blocked.wake, blocked.range) : std::vector<PathStay>();
    }
    const ThreadId waker = blocked.wake->wakerThread();
    if (!isKernelHelper(trace, waker))
        return {};
    // A journal's thread has one job, which is waited for throughout. A kworker has many.
    const Thread& helper = trace.thread(waker);
    const bool isAwaitedThroughout = trace.activity(blocked.label).reason == Reason::Uninterruptible &&
                                     !helper.name.startsWith(QLatin1String("kworker/"));
    return {
        {waker, {isAwaitedThroughout ? blocked.range.begin : lastWokenIn(helper, blocked.range), blocked.range.end}}};
}

} // namespace stallview::analysis
