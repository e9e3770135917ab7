#pragma once

#include "core/analysis/explanation.h"
#include "core/report/table.h"

namespace stallview::report {

std::vector<TableColumn> whyColumns();
TableRow whyRow(const Trace& trace, const analysis::Explanation& explanation);

} // namespace stallview::report
