#include "tests/support/trace_checks.h"

namespace stallview::test {
namespace {

template <class T>
bool isSameColumn(const Column<T>& left, const Column<T>& right)
{
    bool isSame = left.size() == right.size();
    for (std::size_t i = 0; isSame && i < left.size(); ++i)
        isSame = left[i] == right[i];
    return isSame;
}

bool isSameTrack(const Track& left, const Track& right)
{
    return left.span() == right.span() && intervalsOf(left) == intervalsOf(right);
}

bool tilesItsSpan(const Track& track)
{
    Time reached = track.span().begin;
    for (const Interval& interval : intervalsOf(track)) {
        if (std::exchange(reached, interval.range.end) != interval.range.begin)
            return false;
    }
    return reached == track.span().end && track.totals(track.span()).sum() == track.span().length();
}

} // namespace

std::vector<Interval> intervalsOf(const Track& track)
{
    std::vector<Interval> intervals;
    track.forEach(track.span(), [&](const Interval& interval) {
        if (!interval.range.empty())
            intervals.push_back(interval);
        return true;
    });
    return intervals;
}

QString firstDifference(const Trace& left, const Trace& right)
{
    const auto outline = [](const Trace& trace) {
        return std::tuple(trace.span, trace.events, trace.lostEvents, trace.eventCounts, trace.hosts,
                          trace.recordedByHost, trace.names, trace.activities, trace.cpus.size(), trace.threads.size());
    };
    if (outline(left) != outline(right) || !isSameColumn(left.eventTimes, right.eventTimes) ||
        !isSameColumn(left.userMarks, right.userMarks))
        return "the outlines differ";
    for (std::size_t i = 0; i < left.cpus.size(); ++i) {
        const Cpu& a = left.cpus[i];
        const Cpu& b = right.cpus[i];
        if (std::tie(a.number, a.host, a.gaps) != std::tie(b.number, b.host, b.gaps) ||
            !isSameTrack(a.states, b.states) || !isSameColumn(a.turns, b.turns) || !isSameColumn(a.queue, b.queue))
            return left.cpuName(static_cast<CpuId>(i)) + " differs";
    }
    for (std::size_t i = 0; i < left.threads.size(); ++i) {
        const Thread& a = left.threads[i];
        const Thread& b = right.threads[i];
        if (std::tie(a.tid, a.pid, a.host, a.name, a.namespaceTid) !=
                std::tie(b.tid, b.pid, b.host, b.name, b.namespaceTid) ||
            !isSameTrack(a.states, b.states) || !isSameColumn(a.marks, b.marks))
            return left.threadName(static_cast<ThreadId>(i)) + " differs";
    }
    return {};
}

QString firstInconsistency(const Trace& trace)
{
    std::vector<Duration> onCpu(trace.threads.size());
    for (const Cpu& cpu : trace.cpus) {
        if (cpu.states.span() != trace.span || !tilesItsSpan(cpu.states))
            return QStringLiteral("CPU %1 does not tile the trace").arg(cpu.number);
        for (std::size_t i = 0; i < cpu.turns.size(); ++i) {
            const TimeRange turn{cpu.turns[i].time, i + 1 < cpu.turns.size() ? cpu.turns[i + 1].time : trace.span.end};
            const ThreadId thread = cpu.turns[i].thread;
            if (turn.length() < 0ns ||
                (isThread(thread) && trace.thread(thread).states.totals(turn) != cpu.states.totals(turn)))
                return QStringLiteral("CPU %1 is out of step with its thread at %2")
                    .arg(cpu.number)
                    .arg(toNs(turn.begin));
            if (isThread(thread))
                onCpu[indexOf(thread)] += turn.length();
        }
    }
    for (std::size_t i = 0; i < trace.threads.size(); ++i) {
        const Track& states = trace.threads[i].states;
        if (!tilesItsSpan(states) || states.span().begin < trace.span.begin || states.span().end > trace.span.end ||
            states.totals(trace.span).onCpu() != onCpu[i])
            return trace.threadName(static_cast<ThreadId>(i)) + " does not add up";
    }
    return {};
}

QString warningsOf(const Trace& trace)
{
    QStringList lines;
    for (const Diagnostic& diagnostic : trace.diagnostics) {
        if (diagnostic.isWarning())
            lines << diagnostic.message;
    }
    return lines.join('\n');
}

} // namespace stallview::test
