#pragma once

#include "core/analysis/jit_summary.h"
#include "core/report/jvm_rows.h"
#include "core/report/table_writer.h"

namespace stallview::report {

/// What the recording's settings leave out, in a sentence. Empty when nothing.
QString missingCompilerEvents(const Jvm::Recorded& recorded);

/// A count of events that were not recorded is absent, and has no title.
std::vector<Figure> jitFigures(const analysis::JitSummary& summary);
std::vector<Figure> compilerCounterFigures(const analysis::JitSummary& summary);
bool hasAllCompilations(const Jvm::Recorded& recorded);
/// Those of either that lead the Compiler panel.
std::vector<Figure> jitHeadline(const analysis::JitSummary& summary);
Table compileLevelsTable(const analysis::JitSummary& summary);
Table compilersTable(const analysis::JitSummary& summary);

// Each has only the methods whose name holds the text.
JvmRows compilationRows(const QString& methodText);
JvmRows compileFailureRows(const QString& methodText);
JvmRows deoptimizationRows(const QString& methodText);
/// By method and line, the commonest first. Its column "stacks" holds an array of objects with "count" and "frames".
JvmRows deoptimizationSiteRows(const QString& methodText);
/// Compilations, failures and deoptimisations in order of time: the way through the tiers.
JvmRows methodHistoryRows(const QString& methodText);

} // namespace stallview::report
