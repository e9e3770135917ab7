#pragma once

#include "core/model/trace.h"
#include "ui/row_id.h"

// What lies at a time in a row of the timeline. Each look-up takes logarithmic time.

namespace stallview::ui {

/// The states of a CPU's or thread's row; null for any other row.
const Track* trackOf(const Trace& trace, RowId row);

/// The levels that a row of spans draws; none for any other row.
std::span<const SpanLevel> levelsOf(const Trace& trace, RowId row);

/// The row's own thread, or that of its lane. Else ThreadId::Unknown.
ThreadId threadOf(const Trace& trace, RowId row);

/// The span at the time on the first of the levels that has one, or else the nearest within the reach. May be null.
const Span* spanNear(std::span<const SpanLevel> levels, Time time, Duration reach = 0ns);

/// The state or span at the time. On a CPU, a context switch ends a state too. An instant counts as 1 ns.
std::optional<TimeRange> itemAt(const Trace& trace, RowId row, Time time);

/// The nearest item that begins at or after the time, or that ends at or before it.
std::optional<TimeRange> itemAfter(const Trace& trace, RowId row, Time time);
std::optional<TimeRange> itemBefore(const Trace& trace, RowId row, Time time);

struct Turn {
    TimeRange range;
    ThreadId thread = ThreadId::Unknown;
};

std::optional<Turn> turnAt(const Cpu& cpu, Time time);

/// The thread's latest switch onto a CPU, or its latest mark that names a CPU, at or before the time. May be null.
const SchedMark* latestRun(const Thread& thread, Time time);
const SchedMark* latestPlacement(const Thread& thread, Time time);
/// The wake-up that ends the blocked state at the time, or that led to the waiting or running one. May be null.
const SchedMark* wakeAround(const Thread& thread, Time time);

} // namespace stallview::ui
