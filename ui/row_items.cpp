#include "ui/row_items.h"

#include <algorithm>

namespace stallview::ui {
namespace {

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

TimeRange itemOf(const Span& span)
{
    return {span.range.begin, std::max(span.range.end, span.range.begin + 1ns)};
}

} // namespace

const Track* trackOf(const Trace& trace, RowId row)
{
    if (row.shape == RowId::Shape::Thread)
        return &trace.thread(row.thread()).states;
    return row.shape == RowId::Shape::Cpu ? &trace.cpu(row.cpu()).states : nullptr;
}

std::span<const SpanLevel> levelsOf(const Trace& trace, RowId row)
{
    const SpanLane* lane = row.shape == RowId::Shape::Spans ? trace.lane(row.lane()).spans() : nullptr;
    if (!lane || row.level >= lane->levels.size())
        return {};
    return row.holdsDeeper ? lane->outermostFrom(row.level) : std::span(lane->levels).subspan(row.level, 1);
}

ThreadId threadOf(const Trace& trace, RowId row)
{
    return row.lane() == LaneId::None ? row.thread() : trace.lane(row.lane()).info.thread;
}

const Span* spanNear(std::span<const SpanLevel> levels, Time time, Duration reach)
{
    for (const SpanLevel& level : levels) {
        if (const Span* span = level.at(time))
            return span;
    }
    for (const SpanLevel& level : reach > 0ns ? levels : levels.first(0)) {
        if (const Span* span = level.nearest(time, reach))
            return span;
    }
    return nullptr;
}

std::optional<TimeRange> itemAt(const Trace& trace, RowId row, Time time)
{
    const Track* track = trackOf(trace, row);
    if (!track) {
        const Span* span = spanNear(levelsOf(trace, row), time);
        return span ? std::optional(itemOf(*span)) : std::nullopt;
    }
    const std::optional<Interval> interval = track->at(time);
    if (!interval)
        return std::nullopt;
    const std::optional<Turn> turn = row.shape == RowId::Shape::Cpu ? turnAt(trace.cpu(row.cpu()), time) : std::nullopt;
    return turn ? interval->range.clippedTo(turn->range) : interval->range;
}

std::optional<TimeRange> itemAfter(const Trace& trace, RowId row, Time time)
{
    if (const Track* track = trackOf(trace, row))
        return itemAt(trace, row, std::max(time, track->extent().begin));
    Time nearest = Time::max();
    for (const SpanLevel& level : levelsOf(trace, row)) {
        if (const std::size_t next = level.firstNotOver(time); next < level.spans.size())
            nearest = std::min(nearest, level.spans[next].range.begin);
    }
    return nearest == Time::max() ? std::nullopt : itemAt(trace, row, std::max(time, nearest));
}

std::optional<TimeRange> itemBefore(const Trace& trace, RowId row, Time time)
{
    if (const Track* track = trackOf(trace, row))
        return itemAt(trace, row, std::min(time, track->extent().end) - 1ns);
    Time nearest = Time::min();
    for (const SpanLevel& level : levelsOf(trace, row)) {
        const std::size_t next = level.spans.partitionPoint(
            0, level.spans.size(), [time](const Span& span) { return span.range.begin < time; });
        if (next > 0)
            nearest = std::max(nearest, itemOf(level.spans[next - 1]).end);
    }
    return nearest == Time::min() ? std::nullopt : itemAt(trace, row, std::min(time, nearest) - 1ns);
}

std::optional<Turn> turnAt(const Cpu& cpu, Time time)
{
    const std::size_t next = cpu.turns.firstFrom(time + 1ns);
    const Time end = next < cpu.turns.size() ? cpu.turns[next].time : cpu.states.extent().end;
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

} // namespace stallview::ui
