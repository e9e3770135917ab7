#pragma once

#include "core/model/jvm.h"
#include "core/model/trace.h"
#include "ui/row_id.h"

// What lies at a time in a row of the timeline. Each look-up takes logarithmic time.

namespace stallview {

/// The states of a CPU's or thread's row; null for any other row.
const Track* trackOf(const Trace& trace, RowId row);

/// When a JVM's row has something in it; null for any other row, and for the heap.
const Coverage* coverageOf(const Trace& trace, RowId row);

/// The state or JVM event at the time. On a CPU, a context switch ends a state too.
std::optional<TimeRange> itemAt(const Trace& trace, RowId row, Time time);

/// The nearest item that begins at or after the time, or that ends at or before it.
std::optional<TimeRange> itemAfter(const Trace& trace, RowId row, Time time);
std::optional<TimeRange> itemBefore(const Trace& trace, RowId row, Time time);

/// The time itself if it is covered, else a covered time within the reach, else the time itself again.
Time snappedTo(const Coverage& coverage, Time time, Duration reach);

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

/// One of a JVM's spans of work. At most one of the pointers is set.
struct JvmItem {
    TimeRange range;
    QString name;
    std::optional<GcId> gcId;
    const JvmStop* stop = nullptr;
    const Compilation* compilation = nullptr;
};

/// Of events that nest or overlap, the outermost. `lookBack` bounds how many that began earlier are tried.
std::optional<JvmItem> jvmItemAt(const Trace& trace, RowId row, Time time, std::size_t lookBack = 4096);
std::optional<JvmItem> workAt(const Jvm& jvm, const JvmThread& thread, Time time, std::size_t lookBack = 4096);

} // namespace stallview
