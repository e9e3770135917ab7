#pragma once

#include "core/analysis/pause_causes.h"
#include "core/report/lazy_table.h"
#include "core/report/table_writer.h"

#include <memory>

namespace stallview::report {

std::vector<TableColumn> pauseColumns(const Trace& trace);
/// For people, the cells of columns without a title are left absent.
std::vector<Cell> pauseCells(const Trace& trace, const analysis::StopCause& stop,
                             const std::vector<TableColumn>& columns, bool isForPeople);
/// A row for each of the RankedStops.
void writePauses(QIODevice& out, Format format, const Trace& trace, TimeRange range);
/// The stopThreadsTable() of each of them.
void writeStopThreads(QIODevice& out, Format format, const Trace& trace, TimeRange range);
/// A row for each stop, in the same order. The trace must outlive the table's use.
LazyTable pausesTable(const Trace& trace, const std::shared_ptr<const std::vector<analysis::StopCause>>& stops);

/// A row for each thread, in the same order.
Table stopThreadsTable(const Trace& trace, const JvmStop& stop, const std::vector<analysis::StopThread>& threads);

} // namespace stallview::report
