#pragma once

#include "core/analysis/jvm_scope.h"

namespace stallview::analysis {

/// In bytes a second, over the times for which the files tell: between collections, and during the concurrent ones
/// that say how much they reclaimed.
std::optional<double> allocationRateOf(const JvmScope& scope);

} // namespace stallview::analysis
