#pragma once

#include "core/analysis/explanation.h"

#include <stop_token>

namespace stallview::analysis {

/// What stands out in the range, with no hint from the user. After a stop request the result is of no use.
Findings findStalls(const Trace& trace, TimeRange range, const std::stop_token& stop = {});

/// What to show in place of an empty list.
inline constexpr const char* nothingStandsOut = "Nothing stands out.";

} // namespace stallview::analysis
