#pragma once

#include "core/analysis/explanation.h"
#include "core/report/table.h"

namespace stallview {

std::vector<TableColumn> whyColumns();
TableRow whyRow(const Trace& trace, const Explanation& explanation);

} // namespace stallview
