#include "core/analysis/slow_rounds.h"

#include "core/analysis/longest.h"
#include "core/analysis/priority.h"
#include "core/analysis/track_scan.h"

namespace stallview::analysis {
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

/// The call with the largest count times median length.
std::optional<NameId> idleCallAmong(const std::map<NameId, RoughLengths>& sleeps)
{
    std::optional<NameId> idle;
    Duration most{};
    for (const auto& [call, lengths] : sleeps) {
        if (lengths.count() >= fewestRepeats && lengths.count() * lengths.quantile(0.5) > most) {
            idle = call;
            most = lengths.count() * lengths.quantile(0.5);
        }
    }
    return idle;
}

/// A sample will do, since a thread seldom changes its class.
bool isMostlyRealTime(const Trace& trace, ThreadId thread, TimeRange range)
{
    constexpr int samples = 5;
    const TimeRange life = trace.thread(thread).states.extent().clippedTo(range);
    int others = 0;
    for (int i = 1; i <= samples && others * 2 < samples; ++i)
        others += isRealTime(priorityAt(trace, thread, life.begin + life.length() / samples * i)) ? 0 : 1;
    return others * 2 < samples;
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

SlowRounds::Sleeps SlowRounds::sleepsOf(ThreadId thread) const
{
    Sleeps sleeps;
    const auto isBlocked = [](State state) { return state == State::Blocked; };
    scanTrack(m_trace.thread(thread).states, m_range, m_stop, isBlocked, [&](const Interval& interval) {
        if (const Activity activity = m_trace.activity(interval.label); isInterruptible(activity))
            sleeps[activity.name].add(interval.range.length());
    });
    return sleeps;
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
        if (calls[i].thread != thread)
            continue;
        const QString name = m_trace.name(call);
        if (calls[i].isFutexWait())
            return calls[i].kind == LockCall::Kind::MutexWait && name.startsWith("futex");
        if (calls[i].kind != LockCall::Kind::Wake && calls[i].kind != LockCall::Kind::FileLock)
            return name.contains("sleep") || name.contains("select");
    }
    return false;
}

std::vector<SlowCase> SlowRounds::lateWakeUps(ThreadId thread) const
{
    // A timer tells when the thread should have run, which is earlier than its wake-up.
    Habit habit;
    std::optional<Time> since;
    scanTrack(m_trace.thread(thread).states, m_range, m_stop, anyState, [&](const Interval& interval) {
        if (since && isOnCpu(interval.state()))
            habit.add({{*since, interval.range.begin}, thread, SlowCase::Kind::WakeUp});
        since.reset();
        if (interval.state() == State::WaitCpu && m_trace.activity(interval.label).reason == Reason::Woken &&
            interval.range.begin >= m_range.begin && interval.range.end < m_range.end) {
            const SchedMark* due = m_trace.thread(thread).markAt(SchedMark::Kind::Due, interval.range.begin);
            since = due ? std::max(m_range.begin, due->dueTime()) : interval.range.begin;
        }
    });
    return habit.takeSlow(leastLateWakeUp);
}

SlowRounds::OfThread SlowRounds::of(ThreadId thread) const
{
    const Sleeps sleeps = sleepsOf(thread);
    const std::optional<NameId> idleCall = idleCallAmong(sleeps);
    const auto isUsual = [&](NameId call) {
        return idleCall && 2 * sleeps.at(call).count() >= sleeps.at(*idleCall).count();
    };
    Habit rounds;
    Longest<SlowCase> cpuWaits(Habit::mostCases);
    std::optional<SlowCase> round;
    Duration longestSleep{};
    Time woken = m_range.begin;
    const auto sleep = [&](TimeRange range, NameId call) {
        if (call == idleCall && !waitsForLock(thread, {woken, range.begin}, call)) {
            if (round) {
                round->range.end = range.begin;
                rounds.add(*round);
            }
            round = SlowCase{{range.end, range.end}, thread, SlowCase::Kind::Round, call};
            longestSleep = 0ns;
        } else if (round && range.length() > longestSleep) {
            longestSleep = range.length();
            round->waitsInUsualCall = isUsual(call);
        }
    };
    const auto isOffCpu = [](State state) { return !isOnCpu(state); };
    scanTrack(m_trace.thread(thread).states, m_range, m_stop, isOffCpu, [&](const Interval& interval) {
        if (interval.state() == State::Unknown) {
            round.reset();
        } else if (interval.state() == State::WaitCpu) {
            if (const TimeRange wait = interval.range.clippedTo(m_range);
                wait.length() >= noticeableDelay && m_trace.activity(interval.label).reason != Reason::None)
                cpuWaits.offer({wait, thread, SlowCase::Kind::CpuWait});
        } else if (interval.state() == State::Blocked) {
            if (const Activity activity = m_trace.activity(interval.label); isInterruptible(activity))
                sleep(interval.range, activity.name);
            woken = interval.range.end;
        }
    });

    OfThread result{cpuWaits.take(), rounds.count() >= fewestRepeats};
    for (SlowCase& wait : result.cases)
        wait.hasMore = result.cases.size() == Habit::mostCases;
    std::ranges::copy(rounds.takeSlow(), std::back_inserter(result.cases));
    if (isMostlyRealTime(m_trace, thread, m_range))
        std::ranges::copy(lateWakeUps(thread), std::back_inserter(result.cases));
    return result;
}

} // namespace stallview::analysis
