#pragma once

#include "core/analysis/critical_path.h"
#include "core/report/table.h"

namespace stallview {

/// "timer", "disk", "network" or the like for a blocked segment, if the trace tells. Else empty.
QString awaitedName(const Trace& trace, const PathSegment& segment);
/// "disk: uninterruptible in fsync on /var/db/log".
QString segmentDetail(const Trace& trace, const PathSegment& segment);

std::vector<TableColumn> pathColumns();
TableRow pathRow(const Trace& trace, const PathSegment& segment);

/// One sentence on the largest total. Empty for an empty path.
QString pathSentence(const Trace& trace, const PathSummary& path);

/// A row's place is its longest segment.
Table pathTotalsTable(const Trace& trace, const PathSummary& path);

} // namespace stallview
