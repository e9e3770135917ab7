#pragma once

#include "core/analysis/explanation.h"
#include "core/analysis/habit.h"

namespace stallview::analysis {

/// A slow case with its explanation.
struct Stall {
    SlowCase slow;
    Explanation why;
    /// The threads that stalled because they waited for this one.
    std::vector<ThreadId> heldUp;
};

/// Whether the thread was held up. If not, it may as well have had nothing to do, or more than usual.
bool isRealStall(const Trace& trace, const Stall& stall);

/// Leaves one stall of each chain, such as a client's and its server's.
void joinChains(const Trace& trace, std::vector<Stall>& stalls);

/// Groups them by victim, cause and culprit, and puts each group into words.
std::vector<Finding> findingsOfStalls(const Trace& trace, std::vector<Stall> stalls);

/// Whether at least half of the shorter range lies in the other.
inline bool mostlyCoincide(TimeRange one, TimeRange other)
{
    return one.clippedTo(other).length() * 2 >= std::min(one.length(), other.length());
}

} // namespace stallview::analysis
