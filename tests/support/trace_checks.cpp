#include "tests/support/trace_checks.h"

#include "core/load/loader.h"
#include "core/model/members.h"

namespace stallview::test {
namespace {

/// The positions that lead to the first difference, such as "/4/17/5", or nothing.
template <class T>
std::optional<QString> differenceIn(const T& left, const T& right)
{
    std::optional<QString> found;
    const auto compare = [&](std::size_t position, const auto& a, const auto& b) {
        if (!found && (found = differenceIn(a, b)))
            found->prepend('/' + QString::number(position));
    };
    bool isSame = true;
    if constexpr (std::same_as<T, Track>) {
        isSame = left.extent() == right.extent() && intervalsOf(left) == intervalsOf(right);
    } else if constexpr (std::same_as<T, std::vector<Diagnostic>>) {
        // They name files, wherever those lie.
        isSame = left.size() == right.size();
    } else if constexpr (HasMembers<T>) {
        [&]<std::size_t... member>(std::index_sequence<member...>)
        {
            (compare(member, std::get<member>(membersOf(left)), std::get<member>(membersOf(right))), ...);
        }
        (std::make_index_sequence<std::tuple_size_v<decltype(membersOf(left))>>());
    } else if constexpr (requires { left.valueless_by_exception(); }) {
        isSame = left.index() == right.index();
        if (isSame)
            std::visit([&]<class Held>(const Held& held) { compare(left.index(), held, std::get<Held>(right)); }, left);
    } else if constexpr (!PlainValue<T> && !std::same_as<T, QString> && requires { left[0]; }) {
        isSame = left.size() == right.size();
        for (std::size_t i = 0; isSame && i < std::size_t(left.size()); ++i)
            compare(i, left[i], right[i]);
    } else {
        isSame = left == right;
    }
    return isSame ? found : QString();
}

bool tilesItsSpan(const Track& track)
{
    Time reached = track.extent().begin;
    for (const Interval& interval : intervalsOf(track)) {
        if (std::exchange(reached, interval.range.end) != interval.range.begin)
            return false;
    }
    return reached == track.extent().end && track.totals(track.extent()).sum() == track.extent().length();
}

} // namespace

std::vector<Interval> intervalsOf(const Track& track)
{
    std::vector<Interval> intervals;
    track.forEach(track.extent(), [&](const Interval& interval) {
        if (!interval.range.empty())
            intervals.push_back(interval);
        return true;
    });
    return intervals;
}

QString firstDifference(const Trace& left, const Trace& right)
{
    const std::optional<QString> place = differenceIn(left, right);
    return place ? "they differ at member " + *place : QString();
}

QString firstInconsistency(const Trace& trace)
{
    std::vector<Duration> onCpu(trace.threads.size());
    for (const Cpu& cpu : trace.cpus) {
        if (cpu.states.extent() != trace.extent || !tilesItsSpan(cpu.states))
            return QStringLiteral("CPU %1 does not tile the trace").arg(cpu.number);
        for (std::size_t i = 0; i < cpu.turns.size(); ++i) {
            const TimeRange turn{cpu.turns[i].time,
                                 i + 1 < cpu.turns.size() ? cpu.turns[i + 1].time : trace.extent.end};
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
        if (!trace.threads[i].hasStates() && onCpu[i] == 0ns)
            continue;
        const Track& states = trace.threads[i].states;
        if (!tilesItsSpan(states) || states.extent().begin < trace.extent.begin ||
            states.extent().end > trace.extent.end || states.totals(trace.extent).onCpu() != onCpu[i])
            return trace.threadName(static_cast<ThreadId>(i)) + " does not add up";
    }
    return {};
}

QString failureOf(const QStringList& paths)
{
    const Result<TracePtr> trace = load::loadTrace({.paths = paths, .useCache = false});
    return trace ? "it opens" : trace.error().message;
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
