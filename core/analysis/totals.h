#pragma once

#include "core/model/trace.h"

namespace stallview::analysis {

struct ThreadTotals {
    ThreadId thread = ThreadId::Unknown;
    StateTotals time;
};

/// Time per state of each thread that lives in the range, the longest on a CPU first.
std::vector<ThreadTotals> threadTotals(const Trace& trace, TimeRange range);

/// Time per state of each CPU, by CpuId.
std::vector<StateTotals> cpuTotals(const Trace& trace, TimeRange range);

} // namespace stallview::analysis
