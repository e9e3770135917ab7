#include "core/analysis/stop_participants.h"

#include "core/analysis/cpu_waits.h"

#include <map>

namespace stallview::analysis {
namespace {

Duration onCpuUntilAsleep(const Trace& trace, const Track& states, TimeRange range)
{
    Duration sum{};
    states.forEach(range, [&](const Interval& interval) {
        if (isOnCpu(interval.state()))
            sum += interval.range.clippedTo(range).length();
        return !isAsleep(trace.activity(interval.label));
    });
    return sum;
}

} // namespace

TimeRange reachingSafepoint(const JvmStop& stop)
{
    return TimeRange{stop.range.begin, stop.range.begin + stop.timeToSafepoint.value_or(0ns)}.clippedTo(stop.range);
}

double shareOfReaching(const JvmStop& stop)
{
    return stop.range.empty() ? 0 : toSeconds(reachingSafepoint(stop).length()) / toSeconds(stop.range.length());
}

bool isAsleep(const Activity& activity)
{
    return activity.state == State::Blocked && activity.reason != Reason::Uninterruptible &&
           activity.reason != Reason::Stopped && activity.reason != Reason::Traced;
}

JvmProcess::JvmProcess(const Trace& trace, const Jvm& jvm)
    : m_trace(trace), m_jvm(jvm), m_workers(jvm.kernelThreads(JvmRole::GcWorker))
{
    for (const JvmThread& thread : jvm.threads) {
        if (isThread(thread.kernelThread))
            m_all.push_back(thread.kernelThread);
        if (isThread(thread.kernelThread) && thread.role == JvmRole::VmThread)
            m_vmThread = thread.kernelThread;
    }
    std::ranges::sort(m_all);
    std::ranges::sort(m_workers);
}

StopParticipants JvmProcess::participantsOf(const JvmStop& stop) const
{
    StopParticipants participants{hasVmThread() ? m_vmThread : leaderOf(stop)};
    participants.workers.reserve(m_workers.size());
    for (const ThreadId worker : m_workers) {
        const Track& states = m_trace.thread(worker).states;
        // Some collectors' workers go on with concurrent work during a stop that has nothing to do with them.
        const bool isBusyElsewhere = stop.pauseCount == 0 && states.totals(stop.range)[State::Blocked] == 0ns;
        if (states.extent().overlaps(stop.range) && worker != participants.leader && !isBusyElsewhere)
            participants.workers.push_back(worker);
    }
    findStraggler(participants, reachingSafepoint(stop));
    return participants;
}

/// Of the JVM's threads, other than GC workers.
std::vector<ThreadId> JvmProcess::othersThatRan(TimeRange range) const
{
    std::vector<ThreadId> found;
    for (const Cpu& cpu : m_trace.cpus) {
        forEachTurn(cpu, range, [&](TimeRange, ThreadId thread) {
            if (contains(thread) && !isWorker(thread))
                found.push_back(thread);
        });
    }
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

/// The thread that sets the workers going. Without any, the one that stays awake while the others are stopped.
ThreadId JvmProcess::leaderOf(const JvmStop& stop) const
{
    const TimeRange range{reachingSafepoint(stop).end, stop.range.end};
    std::map<ThreadId, int> workersWoken;
    for (const ThreadId worker : m_workers) {
        const Column<SchedMark>& marks = m_trace.thread(worker).marks;
        for (std::size_t i = marks.firstFrom(range.begin); i < marks.size() && marks[i].time < range.end; ++i) {
            if (marks[i].kind == SchedMark::Kind::Wake && marks[i].waker == Waker::Thread)
                ++workersWoken[marks[i].wakerThread()];
        }
    }
    ThreadId leader = ThreadId::Unknown;
    std::pair<int, Duration> best{};
    for (const ThreadId thread : othersThatRan(stop.range)) {
        Duration awake{};
        m_trace.thread(thread).states.forEach(range, [&](const Interval& interval) {
            if (interval.state() != State::Unknown && !isAsleep(m_trace.activity(interval.label)))
                awake += interval.range.clippedTo(range).length();
            return true;
        });
        if (const std::pair rank(workersWoken[thread], awake); rank > best) {
            best = rank;
            leader = thread;
        }
    }
    return leader;
}

/// A thread reaches the safepoint on a CPU and then goes to sleep. One in native code holds up nothing and runs on,
/// and one that was asleep for most of the time was safe all along.
void JvmProcess::findStraggler(StopParticipants& participants, TimeRange reaching) const
{
    if (reaching.empty())
        return;
    Time latest = Time::min();
    for (const ThreadId thread : othersThatRan(reaching)) {
        const Track& states = m_trace.thread(thread).states;
        Time arrival = reaching.begin;
        Duration asleep{};
        Duration asleepBeforeArrival{};
        states.forEach(reaching, [&](const Interval& interval) {
            const TimeRange part = interval.range.clippedTo(reaching);
            if (isAsleep(m_trace.activity(interval.label)))
                asleep += part.length();
            if (isOnCpu(interval.state()) && asleep * 2 <= part.begin - reaching.begin) {
                arrival = part.end;
                asleepBeforeArrival = asleep;
            }
            return true;
        });
        const Duration ranOn = onCpuUntilAsleep(m_trace, states, {arrival, arrival + reaching.length() / 4});
        const bool isInNativeCode = ranOn > reaching.length() / 8;
        if (const Time rank = arrival - asleepBeforeArrival - ranOn;
            thread != participants.leader && !isInNativeCode && arrival > reaching.begin && rank > latest) {
            latest = rank;
            participants.straggler = thread;
            participants.stragglerArrival = arrival;
        }
    }
}

} // namespace stallview::analysis
