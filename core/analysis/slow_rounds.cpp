#include "core/analysis/slow_rounds.h"

#include "core/analysis/priority.h"

#include <map>

namespace stallview {
namespace {

/// Waking a CPU from a deep sleep can take this long, so a shorter delay tells of no fault.
constexpr Duration leastLateWakeUp = 100us;

bool isInterruptible(const Activity& activity)
{
    return activity.state == State::Blocked && (activity.reason == Reason::Sleeping || activity.reason == Reason::None);
}

bool isWaitForLock(const LockCall& call)
{
    return call.kind == LockCall::Kind::MutexWait || call.kind == LockCall::Kind::FileRefused;
}

/// A sample will do, since a thread seldom changes its class.
bool isMostlyRealTime(const Trace& trace, ThreadId thread, TimeRange range)
{
    constexpr int samples = 5;
    const TimeRange life = trace.thread(thread).states.span().clippedTo(range);
    int count = 0;
    for (int i = 1; i <= samples; ++i)
        count += isRealTime(priorityAt(trace, thread, life.begin + life.length() / samples * i)) ? 1 : 0;
    return count * 2 > samples;
}

} // namespace

SlowRounds::SlowRounds(const Trace& trace, TimeRange range, std::stop_token stop)
    : m_trace(trace), m_range(range), m_stop(std::move(stop)), m_meetsLocks(trace.threads.size())
{
    const Column<LockCall>& calls = trace.lockCalls;
    for (std::size_t i = calls.firstFrom(range.begin); i < calls.size() && calls[i].time < range.end; ++i) {
        if (isWaitForLock(calls[i]) && indexOf(calls[i].thread) < m_meetsLocks.size())
            m_meetsLocks[indexOf(calls[i].thread)] = true;
    }
}

/// The interruptible call with the largest count times median length. Where calls were not recorded, it is any sleep.
std::optional<NameId> SlowRounds::idleCallOf(ThreadId thread) const
{
    std::map<NameId, RoughLengths> waits;
    m_trace.thread(thread).states.forEach(m_range, [&](const Interval& interval) {
        if (interval.state() != State::Blocked)
            return true;
        if (const Activity activity = m_trace.activity(interval.label); isInterruptible(activity))
            waits[activity.name].add(interval.range.length());
        return !m_stop.stop_requested();
    });
    std::optional<NameId> idle;
    Duration most{};
    for (const auto& [call, lengths] : waits) {
        if (const Duration weight = lengths.count() * lengths.quantile(0.5);
            lengths.count() >= fewestRepeats && weight > most) {
            idle = call;
            most = weight;
        }
    }
    return idle;
}

/// Whether the sleep that follows `awake` only looks idle: it is a wait for a mutex, or a pause between tries at a
/// lock.
bool SlowRounds::waitsForLock(ThreadId thread, TimeRange awake, NameId call) const
{
    // The thread's own last call is near, since it was on a CPU until now.
    constexpr std::size_t reach = 256;
    if (!m_meetsLocks[indexOf(thread)])
        return false;
    const Column<LockCall>& calls = m_trace.lockCalls;
    const std::size_t end = calls.firstFrom(awake.end + 1ns);
    for (std::size_t i = end; i-- > end - std::min(end, reach) && calls[i].time >= awake.begin;) {
        if (calls[i].thread != thread || !isWaitForLock(calls[i])) {
            if (calls[i].thread == thread && calls[i].isFutexWait())
                return false;
            continue;
        }
        return calls[i].kind == LockCall::Kind::FileRefused
                   ? m_trace.name(call).endsWith("sleep") || m_trace.name(call).contains("select")
                   : m_trace.name(call).startsWith("futex");
    }
    return false;
}

std::vector<SlowCase> SlowRounds::lateWakeUps(ThreadId thread) const
{
    // A timer tells when the thread should have run, which is earlier than its wake-up.
    Habit habit;
    std::optional<Time> since;
    m_trace.thread(thread).states.forEach(m_range, [&](const Interval& interval) {
        if (since && isOnCpu(interval.state()))
            habit.add({{*since, interval.range.begin}, thread, SlowCase::Kind::WakeUp});
        since.reset();
        if (interval.state() == State::WaitCpu && m_trace.activity(interval.label).reason == Reason::Woken &&
            interval.range.begin >= m_range.begin && interval.range.end < m_range.end) {
            const SchedMark* due = m_trace.thread(thread).markAt(SchedMark::Kind::Due, interval.range.begin);
            since = due ? std::max(m_range.begin, due->dueTime()) : interval.range.begin;
        }
        return !m_stop.stop_requested();
    });
    return habit.takeSlow(leastLateWakeUp);
}

SlowRounds::OfThread SlowRounds::of(ThreadId thread) const
{
    const Track& states = m_trace.thread(thread).states;
    const std::optional<NameId> idleCall = idleCallOf(thread);
    Habit rounds;
    Longest<SlowCase> cpuWaits(Habit::mostCases);
    std::optional<Time> roundBegin;
    Time woken = m_range.begin;
    states.forEach(m_range, [&](const Interval& interval) {
        if (interval.state() == State::Unknown) {
            roundBegin.reset();
        } else if (interval.state() == State::WaitCpu) {
            if (const TimeRange wait = interval.range.clippedTo(m_range);
                wait.length() >= noticeableDelay && m_trace.activity(interval.label).reason != Reason::None)
                cpuWaits.offer({wait, thread, SlowCase::Kind::CpuWait});
        } else if (interval.state() == State::Blocked) {
            const Activity activity = m_trace.activity(interval.label);
            if (isInterruptible(activity) && activity.name == idleCall &&
                !waitsForLock(thread, {woken, interval.range.begin}, activity.name)) {
                if (roundBegin)
                    rounds.add({{*roundBegin, interval.range.begin}, thread});
                roundBegin = interval.range.end;
            }
            woken = interval.range.end;
            return !m_stop.stop_requested();
        }
        return true;
    });

    OfThread result{cpuWaits.take(), rounds.count() >= fewestRepeats};
    std::ranges::copy(rounds.takeSlow(), std::back_inserter(result.cases));
    if (isMostlyRealTime(m_trace, thread, m_range))
        std::ranges::copy(lateWakeUps(thread), std::back_inserter(result.cases));
    return result;
}

} // namespace stallview
