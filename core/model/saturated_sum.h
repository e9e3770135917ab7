#pragma once

#include "core/model/time.h"

#include <limits>

namespace stallview {

/// For totals of numbers that a file merely claims.
constexpr std::int64_t saturatedSum(std::int64_t left, std::int64_t right)
{
    std::int64_t sum = 0;
    return __builtin_add_overflow(left, right, &sum) ? std::numeric_limits<std::int64_t>::max() : sum;
}

constexpr Duration saturatedSum(Duration left, Duration right)
{
    return Duration(saturatedSum(left.count(), right.count()));
}

} // namespace stallview
