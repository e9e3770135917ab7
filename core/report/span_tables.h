#pragma once

#include "core/analysis/lock_contention.h"
#include "core/analysis/span_summary.h"
#include "core/report/table.h"

namespace stallview::report {

inline const QString noSpansNotice =
    QStringLiteral("the recording has no spans; they come from LTTng user-space events, trace_marker and JFR files");

Place placeOf(const analysis::FoundSpan& found);

/// "shop:request", or "shop:request, kind=browse".
QString spanGroupTitle(const Trace& trace, const analysis::SpanGroupKey& group);
/// "Inventory at 0x7fde080078d0".
QString lockTitle(const Trace& trace, const analysis::ContendedLock& lock);

std::vector<TableColumn> spanColumns();
/// What was not recorded of an incomplete span is absent.
TableRow spanRow(const Trace& trace, const analysis::FoundSpan& found, std::optional<std::size_t> depth);
/// Without depths.
Table spansTable(const Trace& trace, std::span<const analysis::FoundSpan> spans);

/// A row for each group, whose place is its longest span.
Table spanSummaryTable(const Trace& trace, const analysis::SpanSummary& summary);
/// A row for each lock, whose place is its longest wait.
Table locksTable(const Trace& trace, const std::vector<analysis::ContendedLock>& locks);

} // namespace stallview::report
