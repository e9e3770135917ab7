#pragma once

#include "core/analysis/group_totals.h"
#include "core/report/table.h"

namespace stallview::report {

/// The state's name for people. Without wake-up events, that of Blocked says that it includes waiting for a CPU.
QString stateTitle(State state, const Recorded& recorded);

Table threadsTable(const Trace& trace, TimeRange range, const analysis::ThreadChoice& threads = {});
/// The rows of threadsTable(), added up.
Table groupTotalsTable(const Trace& trace, TimeRange range, analysis::ThreadGrouping grouping,
                       const analysis::ThreadChoice& threads = {});
Table cpusTable(const Trace& trace, TimeRange range);

} // namespace stallview::report
