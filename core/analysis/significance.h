#pragma once

#include "core/analysis/comparison.h"

// docs/comparing.md gives the reasons for these tests.

namespace stallview::analysis {

/// A figure on both sides, and the chance that noise alone sets them this far apart.
struct Shift {
    /// 0.5 for the median. Absent for a mean.
    std::optional<double> quantile;
    BeforeAndAfter<double> value;
    /// It allows for the other figures that were tried on the same cases.
    double chance = 1;

    bool rose() const { return value.after > value.before; }
};

inline constexpr std::size_t fewestComparedCases = 5;

/// The median first, then the high percentiles that there are enough cases for. The lengths are in order of time, and
/// neither side is empty. Only what lies beyond the margin counts: 0.1 asks for a tenth more.
std::vector<Shift> shiftsOfLengths(const BeforeAndAfter<std::vector<double>>& lengths, double margin);

/// The lowest chance that the median of so many cases can get, however far it moves.
double lowestChance(std::size_t before, std::size_t after);

/// Of the mean, from the rates in equal slices of time. Each side has two or more.
Shift shiftOfRates(const BeforeAndAfter<std::vector<double>>& slices, double margin);

/// The chance that Student's t lies further from zero than this, on either side.
double studentChance(double t, int degrees);

} // namespace stallview::analysis
