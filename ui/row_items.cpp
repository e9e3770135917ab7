#include "ui/row_items.h"

#include <algorithm>

namespace stallview {
namespace {

/// The earliest event that holds the time, among the last few that begin at or before it.
template <class Element, class EventOf>
auto outermostAt(const std::vector<Element>& sorted, Time time, std::size_t lookBack, EventOf eventOf)
{
    auto next = std::ranges::partition_point(
        sorted, [&](const Element& element) { return eventOf(element).range.begin <= time; });
    decltype(&eventOf(*next)) found = nullptr;
    for (; next != sorted.begin() && lookBack > 0; --lookBack) {
        if (const auto& event = eventOf(*--next); event.range.contains(time))
            found = &event;
    }
    return found;
}

JvmItem compilationItem(const Jvm& jvm, const Compilation& compilation)
{
    return {.range = compilation.range, .name = jvm.text(compilation.method), .compilation = &compilation};
}

template <class Test>
const SchedMark* latestMark(const Thread& thread, Time time, Test test)
{
    // A thread that waits for long can be migrated many times, but hardly more often than this.
    std::size_t tries = 64;
    for (std::size_t i = thread.marks.firstFrom(time + 1ns); i > 0 && tries > 0; --i, --tries) {
        if (test(thread.marks[i - 1]))
            return &thread.marks[i - 1];
    }
    return nullptr;
}

auto firstEndingAfter(const Coverage& coverage, Time time)
{
    return std::ranges::partition_point(coverage.ranges(), [time](TimeRange range) { return range.end <= time; });
}

} // namespace

const Track* trackOf(const Trace& trace, RowId row)
{
    if (row.kind == RowId::Kind::Thread)
        return &trace.thread(row.thread()).states;
    return row.kind == RowId::Kind::Cpu ? &trace.cpu(row.cpu()).states : nullptr;
}

const Coverage* coverageOf(const Trace& trace, RowId row)
{
    switch (row.kind) {
    case RowId::Kind::Pauses:
        return &trace.jvms[row.jvm()]->covered.stops;
    case RowId::Kind::ConcurrentPhases:
        return &trace.jvms[row.jvm()]->covered.concurrentPhases;
    case RowId::Kind::Compilations:
        return &trace.jvms[row.jvm()]->covered.compilations;
    case RowId::Kind::JvmThread:
        return &trace.jvms[row.jvm()]->threads[row.jvmThread()].working;
    default:
        return nullptr;
    }
}

std::optional<TimeRange> itemAt(const Trace& trace, RowId row, Time time)
{
    const Track* track = trackOf(trace, row);
    if (!track) {
        const std::optional<JvmItem> item = jvmItemAt(trace, row, time);
        return item ? std::optional(item->range) : std::nullopt;
    }
    const std::optional<Interval> interval = track->at(time);
    if (!interval)
        return std::nullopt;
    const std::optional<Turn> turn = row.kind == RowId::Kind::Cpu ? turnAt(trace.cpu(row.cpu()), time) : std::nullopt;
    return turn ? interval->range.clippedTo(turn->range) : interval->range;
}

std::optional<TimeRange> itemAfter(const Trace& trace, RowId row, Time time)
{
    if (const Track* track = trackOf(trace, row))
        return itemAt(trace, row, std::max(time, track->span().begin));
    const Coverage* coverage = coverageOf(trace, row);
    if (!coverage)
        return std::nullopt;
    const auto next = firstEndingAfter(*coverage, time);
    return next == coverage->ranges().end() ? std::nullopt : itemAt(trace, row, std::max(time, next->begin));
}

std::optional<TimeRange> itemBefore(const Trace& trace, RowId row, Time time)
{
    if (const Track* track = trackOf(trace, row))
        return itemAt(trace, row, std::min(time, track->span().end) - 1ns);
    const Coverage* coverage = coverageOf(trace, row);
    if (!coverage)
        return std::nullopt;
    const auto next =
        std::ranges::partition_point(coverage->ranges(), [time](TimeRange range) { return range.begin < time; });
    return next == coverage->ranges().begin() ? std::nullopt
                                              : itemAt(trace, row, std::min(time, std::prev(next)->end) - 1ns);
}

Time snappedTo(const Coverage& coverage, Time time, Duration reach)
{
    const auto next = firstEndingAfter(coverage, time);
    const Duration ahead = next == coverage.ranges().end() ? Duration::max() : std::max(next->begin - time, 0ns);
    const Duration behind = next == coverage.ranges().begin() ? Duration::max() : time - std::prev(next)->end + 1ns;
    if (std::min(ahead, behind) > reach)
        return time;
    return ahead <= behind ? time + ahead : time - behind;
}

std::optional<Turn> turnAt(const Cpu& cpu, Time time)
{
    const std::size_t next = cpu.turns.firstFrom(time + 1ns);
    const Time end = next < cpu.turns.size() ? cpu.turns[next].time : cpu.states.span().end;
    if (next == 0 || time >= end)
        return std::nullopt;
    return Turn{{cpu.turns[next - 1].time, end}, cpu.turns[next - 1].thread};
}

const SchedMark* latestRun(const Thread& thread, Time time)
{
    return latestMark(thread, time, [](const SchedMark& mark) { return mark.kind == SchedMark::Kind::Run; });
}

const SchedMark* latestPlacement(const Thread& thread, Time time)
{
    return latestMark(thread, time, [](const SchedMark& mark) { return mark.cpu != CpuId::Unknown; });
}

const SchedMark* wakeAround(const Thread& thread, Time time)
{
    std::optional<Interval> interval = thread.states.at(time);
    if (interval && interval->state() == State::Blocked)
        return thread.markAt(SchedMark::Kind::Wake, interval->range.end);
    if (interval && isOnCpu(interval->state())) {
        const SchedMark* run = latestRun(thread, time);
        interval = run ? thread.states.at(run->time - 1ns) : std::nullopt;
    }
    if (interval && interval->state() == State::WaitCpu)
        return thread.markAt(SchedMark::Kind::Wake, interval->range.begin);
    return nullptr;
}

std::optional<JvmItem> jvmItemAt(const Trace& trace, RowId row, Time time, std::size_t lookBack)
{
    if (!row.isOfJvm())
        return std::nullopt;
    const Jvm& jvm = *trace.jvms[row.jvm()];
    if (row.kind == RowId::Kind::Pauses) {
        if (const JvmStop* stop = outermostAt(jvm.stops, time, 1, std::identity()))
            return JvmItem{stop->range, jvm.stopName(*stop), jvm.gcIdOf(*stop), stop};
    } else if (row.kind == RowId::Kind::ConcurrentPhases) {
        if (const ConcurrentPhase* phase = outermostAt(jvm.concurrentPhases, time, lookBack, std::identity()))
            return JvmItem{phase->range, phase->name, phase->gcId};
    } else if (row.kind == RowId::Kind::Compilations) {
        if (const Compilation* compilation = outermostAt(jvm.compilations, time, lookBack, std::identity()))
            return compilationItem(jvm, *compilation);
    } else if (row.kind == RowId::Kind::JvmThread) {
        return workAt(jvm, jvm.threads[row.jvmThread()], time, lookBack);
    }
    return std::nullopt;
}

std::optional<JvmItem> workAt(const Jvm& jvm, const JvmThread& thread, Time time, std::size_t lookBack)
{
    if (const Compilation* compilation = outermostAt(
            thread.compilations, time, 1, [&](std::uint32_t i) -> const Compilation& { return jvm.compilations[i]; }))
        return compilationItem(jvm, *compilation);
    if (const WorkerPhase* phase =
            outermostAt(thread.workerPhases, time, lookBack,
                        [&](std::uint32_t i) -> const WorkerPhase& { return jvm.workerPhases[i]; }))
        return JvmItem{phase->range, jvm.text(phase->name), phase->gcId};
    return std::nullopt;
}

} // namespace stallview
