#pragma once

#include "core/analysis/held_time.h"

namespace stallview::analysis {

/// From the largest cause of the time to its root: each link is what held the thread that the one before waited for,
/// while it waited. Empty if there is no time.
std::vector<ChainLink> chainFrom(const Trace& trace, HeldTime held, const std::stop_token& stop = {});

} // namespace stallview::analysis
