#pragma once

#include "core/analysis/gc_summary.h"
#include "core/analysis/memory_summary.h"
#include "core/report/jvm_rows.h"
#include "core/report/table_writer.h"

namespace stallview::report {

/// The collector's own statistics, all of them. Those that the source does not carry are absent.
std::vector<Figure> gcStatisticFigures(const analysis::GcSummary& summary);
Table collectionGroupsTable(const analysis::GcSummary& summary);

/// Of the statistics and spaces, only those that the summaries have get a title.
JvmRows collectionRows(const analysis::GcSummary& summary, const analysis::MemorySummary& memory = {});
JvmRows gcPauseRows();
JvmRows allocationStallRows();
JvmRows safepointRows();
JvmRows concurrentPhaseRows();

} // namespace stallview::report
