#pragma once

#include "core/model/jvm.h"
#include "core/model/track.h"

namespace stallview::jvm {

/// A recorded time at which a thread must have been on a CPU.
struct CpuClaim {
    Time time;
    const Track* states = nullptr;
};

struct LineSearch {
    /// The offset to search around, and how far each way.
    Duration guess{};
    Duration reach{};
    /// Zero holds the rate at zero.
    double steepestRate = 0;
    /// How far off each claim's time may be.
    Duration slack{};
};

struct LineFit {
    /// The middle of the lines that bear out the most claims, with the distance to the furthest as uncertainty.
    ClockFit clock;
    std::size_t claims = 0;
    std::size_t borneOut = 0;
};

/// Finds the offset, and if need be the rate, at which the claims hold. Absent when they do not mostly hold
/// anywhere, or hold for so wide a range that they say nothing.
std::optional<LineFit> fitLine(std::vector<CpuClaim> claims, TimeRange traceSpan, const LineSearch& search);

} // namespace stallview::jvm
