#pragma once

#include "core/jvm/clock/line_fit.h"

namespace stallview::jvm {

/// Searches all offsets for the one at which the claims hold, to within a millisecond. A Java thread reads the clock
/// just before and after a wait, so the offsets to try are those that put such a pair around a sleep of its length.
/// Absent unless one offset agrees far better than chance and than any other.
std::optional<Duration> offsetByWaits(std::vector<CpuClaim> claims, TimeRange traceSpan);

} // namespace stallview::jvm
