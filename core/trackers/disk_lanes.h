#pragma once

#include "core/kernel/live_state.h"
#include "core/trackers/block_queue.h"

namespace stallview::trackers {

/// Adds the disk's lanes to its host's resources, once all its requests are known. The gaps are sorted and apart.
void addDiskLanes(kernel::LiveTrace& trace, kernel::LiveDisk& disk, DepthEvidence depth,
                  const std::vector<TimeRange>& gaps, Time end);

} // namespace stallview::trackers
