#pragma once

#include "core/model/time.h"

#include <bit>
#include <span>

namespace stallview::analysis {

inline constexpr int binsPerDecade = 5;

/// The edges of a histogram of lengths. They run from zero to the maximum, evenly spaced in the logarithm between.
std::span<const Duration> lengthBinEdges();

inline constexpr std::size_t lengthBinCount = 18 * binsPerDecade + 2;
/// Four to each doubling of the length.
inline constexpr std::size_t lengthStepCount = 256;

/// A logarithm that costs next to nothing: the number of binary digits, and so many after the first.
inline std::size_t lengthStepOf(Duration length, unsigned fineBits = 2)
{
    const auto ns = static_cast<std::uint64_t>(std::max(length, 0ns).count());
    const auto shift = static_cast<unsigned>(std::bit_width(ns >> (fineBits + 1)));
    return (std::size_t{shift} << fineBits) + (ns >> shift);
}

/// The bin that begins at lengthBinEdges()[result].
std::size_t lengthBinOf(Duration length);

} // namespace stallview::analysis
