#pragma once

#include "core/analysis/explanation.h"

#include <stop_token>

namespace stallview::analysis {

/// The ills of the trace's JVMs in the range, in no order: stops that something held up, long and full collections,
/// allocation stalls, failed evacuations, a bad minute, a growing live set, and trouble in the compiler.
std::vector<Finding> jvmFindings(const Trace& trace, TimeRange range, const std::stop_token& stop = {});

/// What their files cannot show, and how to record it.
QStringList jvmBlindSpots(const Trace& trace);

} // namespace stallview::analysis
