#include "core/analysis/critical_path.h"

#include "core/analysis/longest.h"

#include <unordered_map>

namespace stallview::analysis {
namespace {

ThreadId wakingThread(const SchedMark* wake)
{
    return wake && wake->waker == Waker::Thread ? wake->wakerThread() : ThreadId::Unknown;
}

ThreadId forkingThread(const Trace& trace, const Thread& child)
{
    const std::optional<Interval> first = child.states.at(child.states.extent().begin);
    if (!first || trace.activity(first->label).reason != Reason::Forked)
        return ThreadId::Unknown;
    const Time woken = first->state() == State::Blocked ? first->range.end : first->range.begin;
    return wakingThread(child.markAt(SchedMark::Kind::Wake, woken));
}

/// From `since` on, a blocked thread's wake-up lay with this thread, which serves interrupts.
struct Relay {
    ThreadId thread = ThreadId::Unknown;
    Time since = Time::max();
};

Relay relayOf(const Trace& trace, const PathSegment& segment, Time blockedAt)
{
    const SchedMark* mark =
        segment.wake ? trace.thread(segment.thread).markAt(SchedMark::Kind::Relay, segment.wake->time) : nullptr;
    if (!mark)
        return {};
    const Thread& server = trace.thread(mark->wakerThread());
    const SchedMark* const run = server.lastMark(SchedMark::Kind::Run, mark->time, blockedAt);
    // If it was running all along, nothing tells when the work reached it.
    if (!run)
        return {};
    const std::optional<Interval> before = server.states.at(run->time - 1ns);
    return {mark->wakerThread(), before && before->state() == State::WaitCpu ? before->range.begin : run->time};
}

class PathWalker {
public:
    PathWalker(const Trace& trace, const std::function<void(const PathSegment&)>& visit,
               const std::function<bool(ThreadId)>& follows)
        : m_trace(trace), m_visit(visit), m_follows(follows), m_isWaiting(trace.threads.size())
    {
    }

    void walk(ThreadId thread, TimeRange range, const std::stop_token& stop)
    {
        descend(thread, {range, thread});
        while (!m_stack.empty() && !stop.stop_requested()) {
            if (m_stack.back().wait.range.empty()) {
                m_isWaiting[indexOf(m_stack.back().thread)] = false;
                m_stack.pop_back();
            } else {
                advance(stop);
            }
        }
        if (!m_held.range.empty())
            m_visit(m_held);
    }

private:
    struct Frame {
        ThreadId thread = ThreadId::Unknown;
        /// What is left of the wait that this thread has to account for.
        PathSegment wait;
    };

    /// With a coarse clock, two threads can seem to wake each other at once.
    bool mayFollow(ThreadId thread) const
    {
        return isThread(thread) && !m_isWaiting[indexOf(thread)] && (!m_follows || m_follows(thread));
    }

    void descend(ThreadId thread, const PathSegment& wait)
    {
        m_isWaiting[indexOf(thread)] = true;
        m_stack.push_back({thread, wait});
    }

    /// Goes along the innermost thread until it waits for another.
    void advance(const std::stop_token& stop)
    {
        const ThreadId id = m_stack.back().thread;
        const Thread& thread = m_trace.thread(id);
        TimeRange& rest = m_stack.back().wait.range;
        PathSegment next = m_stack.back().wait;
        ThreadId awaited = ThreadId::Unknown;
        if (const Time birth = thread.states.extent().begin; rest.begin < birth) {
            next.range.end = std::min(rest.end, birth);
            awaited = forkingThread(m_trace, thread);
        } else {
            next = {rest, id};
            thread.states.forEach(rest, [&](const Interval& interval) {
                const PathSegment segment = segmentOf(m_trace, id, interval, rest);
                const Relay relay = relayOf(m_trace, segment, interval.range.begin);
                const bool isRelayed = relay.since < segment.range.end && mayFollow(relay.thread);
                const PacketTransfer* transfer = transferThatEnded(m_trace, segment);
                const Time sent =
                    transfer ? std::min(transfer->sent, isRelayed ? relay.since : Time::max()) : Time::min();
                if (!segment.range.empty() && sent > segment.range.begin && mayFollow(transfer->sender)) {
                    next = segment;
                    next.range.end = std::min(sent, segment.range.end);
                    awaited = transfer->sender;
                    return false;
                }
                if (!segment.range.empty() && (isRelayed || isThread(wakingThread(segment.wake)))) {
                    next = segment;
                    const bool isWithRelay = isRelayed && relay.since <= segment.range.begin;
                    awaited = isWithRelay ? relay.thread : wakingThread(segment.wake);
                    if (isRelayed && !isWithRelay)
                        next.range.end = relay.since;
                    return false;
                }
                add(segment);
                next.range.begin = segment.range.end;
                return !stop.stop_requested();
            });
        }
        rest.begin = next.range.end;
        if (mayFollow(awaited))
            descend(awaited, next);
        else if (!stop.stop_requested())
            add(next);
    }

    void add(const PathSegment& segment)
    {
        if (segment.range.empty())
            return;
        if (continuesHeld(segment)) {
            m_held.range.end = segment.range.end;
            return;
        }
        if (!m_held.range.empty())
            m_visit(m_held);
        m_held = segment;
    }

    bool continuesHeld(const PathSegment& segment) const
    {
        return segment.thread == m_held.thread && segment.state() == m_held.state() && segment.wake == m_held.wake &&
               m_trace.activity(segment.label).readsAs(m_trace.activity(m_held.label));
    }

    const Trace& m_trace;
    const std::function<void(const PathSegment&)>& m_visit;
    const std::function<bool(ThreadId)>& m_follows;
    std::vector<Frame> m_stack;
    std::vector<bool> m_isWaiting;
    PathSegment m_held;
};

bool totalsTogether(const PathSegment& left, const PathSegment& right)
{
    if (left.state() != right.state())
        return false;
    if (!left.wake || !right.wake)
        return left.wake == right.wake;
    const bool isNamed = left.wake->waker == Waker::Interrupt || left.wake->waker == Waker::Thread;
    return left.wake->waker == right.wake->waker && (!isNamed || left.wake->argument == right.wake->argument);
}

void addToTotals(std::vector<PathTotal>& totals, const PathSegment& segment)
{
    auto total =
        std::ranges::find_if(totals, [&](const PathTotal& each) { return totalsTogether(each.longest, segment); });
    if (total == totals.end())
        total = totals.insert(total, {.longest = segment});
    total->time += segment.range.length();
    ++total->segments;
    if (segment.range.length() > total->longest.range.length())
        total->longest = segment;
}

} // namespace

PathSegment segmentOf(const Trace& trace, ThreadId thread, const Interval& interval, TimeRange range)
{
    PathSegment segment{interval.range.clippedTo(range), thread, interval.label};
    if (interval.state() == State::Blocked) {
        const Thread& blocked = trace.thread(thread);
        const std::size_t first = blocked.marks.firstFrom(interval.range.begin);
        if (const SchedMark* block = blocked.markAt(SchedMark::Kind::Block, interval.range.begin, first))
            segment.file = block->name();
        segment.wake = blocked.markAt(SchedMark::Kind::Wake, interval.range.end, first);
        if (segment.wake && segment.wake->waker == Waker::Network)
            segment.packet = trace.network.wakeOf(thread, segment.wake->time);
    }
    return segment;
}

const PacketTransfer* transferThatEnded(const Trace& trace, const PathSegment& segment)
{
    return segment.packet ? trace.network.transferOf(*segment.packet) : nullptr;
}

void walkCriticalPath(const Trace& trace, ThreadId thread, TimeRange range,
                      const std::function<void(const PathSegment&)>& visit, const std::stop_token& stop,
                      const std::function<bool(ThreadId)>& follows)
{
    PathWalker(trace, visit, follows).walk(thread, range.clippedTo(trace.thread(thread).states.extent()), stop);
}

PathSummary summarisePath(const Trace& trace, ThreadId thread, TimeRange range, PathLimits limits,
                          const std::stop_token& stop)
{
    PathSummary summary{range.clippedTo(trace.thread(thread).states.extent())};
    Longest<PathSegment> longest(limits.segments);
    std::unordered_map<ThreadId, std::vector<PathTotal>> byThread;
    std::vector<PathTotal>* totals = nullptr;
    PathStay stay;
    const auto leave = [&] {
        if (totals && summary.stays.size() < limits.stays)
            summary.stays.push_back(stay);
    };
    const auto count = [&](const PathSegment& segment) {
        if (!totals || segment.thread != stay.thread) {
            leave();
            stay = {segment.thread, segment.range};
            totals = &byThread[segment.thread];
        }
        stay.range.end = segment.range.end;
        addToTotals(*totals, segment);
        longest.offer(segment);
        ++summary.segmentCount;
    };
    walkCriticalPath(trace, thread, range, count, stop);
    leave();

    std::vector<std::pair<Duration, ThreadId>> timeByThread;
    for (const auto& [id, itsTotals] : byThread) {
        timeByThread.emplace_back(0ns, id);
        for (const PathTotal& total : itsTotals) {
            summary.totals.push_back(total);
            timeByThread.back().first += total.time;
        }
    }
    std::ranges::sort(timeByThread, std::greater());
    for (const auto& entry : timeByThread)
        summary.threads.push_back(entry.second);
    std::ranges::sort(summary.totals, {},
                      [](const PathTotal& total) { return std::pair(-total.time, total.longest.range.begin); });
    summary.segments = longest.take();
    std::ranges::sort(summary.segments, {}, [](const PathSegment& segment) { return segment.range.begin; });
    return summary;
}

} // namespace stallview::analysis
