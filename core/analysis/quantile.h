#pragma once

#include "core/model/time.h"

#include <cmath>
#include <span>

namespace stallview::analysis {

/// The position of a percentile among sorted values, by nearest rank. There must be some.
inline std::size_t positionOfQuantile(double quantile, std::size_t count)
{
    // 0.07 * 100 is a little over 7.
    constexpr double roundingError = 1e-9;
    const auto rank = static_cast<std::size_t>(std::ceil(quantile * static_cast<double>(count) - roundingError));
    return std::clamp<std::size_t>(rank, 1, count) - 1;
}

/// The length at that position. It reorders them.
inline Duration lengthAtQuantile(double quantile, std::span<Duration> lengths)
{
    const std::size_t position = positionOfQuantile(quantile, lengths.size());
    std::ranges::nth_element(lengths, lengths.begin() + static_cast<std::ptrdiff_t>(position));
    return lengths[position];
}

} // namespace stallview::analysis
