#pragma once

#include "core/analysis/memory_summary.h"
#include "core/report/table_writer.h"

namespace stallview::report {

/// The generations, metaspace, promotion and the live set. Those that are absent have no title.
std::vector<Figure> memoryFigures(const analysis::MemorySummary& memory);
/// Promotion and the live set's trend, where known, for the head of the GC panel.
std::vector<Figure> memoryHeadline(const analysis::MemorySummary& memory);
/// A row for each space that is recorded.
Table spacesTable(const analysis::MemorySummary& memory);
/// The trend, what it rests on and how sure it is, or why there is none.
QString liveSetSentence(const analysis::LiveSet& live);

} // namespace stallview::report
