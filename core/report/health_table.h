#pragma once

#include "core/model/trace.h"
#include "core/report/table.h"

namespace stallview::report {

std::vector<Diagnostic> warningsFirst(std::vector<Diagnostic> diagnostics);
/// A row for each diagnostic, in that order. The last column, which has no title, is the remedy.
Table healthTable(const Trace& trace);

/// What to show in place of an empty table.
inline constexpr const char* nothingIsAmiss = "Nothing was lost, skipped or inconsistent.";

} // namespace stallview::report
