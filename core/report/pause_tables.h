#pragma once

#include "core/analysis/pause_causes.h"
#include "core/report/table.h"

namespace stallview {

/// A row for each stop, in the same order.
Table pausesTable(const Trace& trace, const std::vector<StopCause>& stops);

/// A row for each thread, in the same order.
Table stopThreadsTable(const Trace& trace, const JvmStop& stop, const std::vector<StopThread>& threads);

} // namespace stallview
