#pragma once

#include "core/model/trace.h"

namespace stallview::test {

/// All that are not empty.
std::vector<Interval> intervalsOf(const Track& track);

// These say what is wrong, or return nothing.

/// Whether the two hold the same states, marks and counts.
QString firstDifference(const Trace& left, const Trace& right);
/// Whether tracks tile their spans, and each CPU runs one thread at a time, in step with that thread's own track.
QString firstInconsistency(const Trace& trace);

/// Why the paths do not load, or "it opens".
QString failureOf(const QStringList& paths);

/// The warnings, one a line.
QString warningsOf(const Trace& trace);

} // namespace stallview::test
