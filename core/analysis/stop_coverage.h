#pragma once

#include "core/analysis/jvm_scope.h"

namespace stallview::analysis {

/// By how much a stop may have been longer than recorded, and so how long one may be that is missing. It is above
/// zero where a flight recording has thresholds. Absent where the files lack safepoints, so that there is no bound.
std::optional<Duration> unseenPartOfStops(const JvmScope& scope);

} // namespace stallview::analysis
