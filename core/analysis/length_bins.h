#pragma once

#include "core/model/time.h"

#include <span>

namespace stallview::analysis {

inline constexpr int binsPerDecade = 5;

/// The edges of a histogram of lengths. They run from zero to the maximum, evenly spaced in the logarithm between.
std::span<const Duration> lengthBinEdges();

} // namespace stallview::analysis
