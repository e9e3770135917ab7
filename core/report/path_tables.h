#pragma once

#include "core/analysis/critical_path.h"
#include "core/report/row_order.h"

namespace stallview::report {

/// "timer", "disk", "network" or the like for a blocked segment, if the trace tells. Else empty.
QString awaitedName(const Trace& trace, const analysis::PathSegment& segment);

std::vector<TableColumn> pathColumns();
TableRow pathRow(const Trace& trace, const analysis::PathSegment& segment);
/// Of all the path's segments, those that come first in that order.
std::vector<analysis::PathSegment> firstSegments(const Trace& trace, ThreadId thread, TimeRange range,
                                                 const RowOrder& order, std::size_t most,
                                                 const std::stop_token& stop = {});

/// One sentence on the thread, or the threads of one name, with most of the path. Empty for an empty path.
QString pathSentence(const Trace& trace, const analysis::PathSummary& path);

/// A row's place is its longest segment.
Table pathTotalsTable(const Trace& trace, const analysis::PathSummary& path);

} // namespace stallview::report
