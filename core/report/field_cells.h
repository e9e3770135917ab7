#pragma once

#include "core/model/trace.h"
#include "core/report/table.h"

namespace stallview::report {

Cell cellOf(const Field& field, const Lane& lane, const Trace& trace);
/// A counter's value in its unit. Absent if it is unknown.
Cell cellOf(double value, CounterStyle::Unit unit);

/// Absent for no thread.
Cell tidCell(const Trace& trace, ThreadId thread);

} // namespace stallview::report
