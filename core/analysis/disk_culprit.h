#pragma once

#include "core/analysis/explanation.h"

#include <span>

namespace stallview::analysis {

struct QueueFiller {
    Culprit culprit;
    /// Whether the kernel wrote back what it had buffered, so that it is known only by its write calls.
    bool isBuffered = false;
};

/// The other process that had most of the disk's queue while the victim waited, if one did. The waits are in order.
std::optional<QueueFiller> queueFiller(const Trace& trace, DiskId disk, ThreadId victim,
                                       std::span<const TimeRange> waits);

} // namespace stallview::analysis
