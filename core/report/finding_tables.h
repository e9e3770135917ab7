#pragma once

#include "core/analysis/explanation.h"
#include "core/report/table.h"

namespace stallview::report {

/// A row a finding, whose place is its worst case.
Table findingsTable(const Trace& trace, const analysis::Findings& findings);

/// The numbered sentences with their advice, and then what could not be seen. Safe on a terminal.
QString findingsText(const Trace& trace, const analysis::Findings& findings);

} // namespace stallview::report
