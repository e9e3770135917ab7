#pragma once

#include "core/model/trace.h"

namespace stallview::analysis {

/// Calls `visit(request)` for each request of the disk that was queued, in flight or completed in the range.
template <class Visit>
void forEachRequestIn(const Disk& disk, TimeRange range, Visit visit)
{
    for (std::size_t i = disk.requests.firstFrom(range.begin);
         i < disk.requests.size() && disk.requests[i].time - disk.longest < range.end; ++i) {
        if (disk.requests[i].range().begin < range.end)
            visit(disk.requests[i]);
    }
}

/// One process's part in a disk's queue.
struct QueueShare {
    /// The thread of it that had the most. Unknown stands for all requests whose asker the trace does not tell.
    ThreadId thread = ThreadId::Unknown;
    std::int64_t requests = 0;
    std::int64_t bytes = 0;
    /// The time that its requests spent queued or in flight within the range, added up.
    Duration occupied{};
    /// Of that of all.
    double share = 0;
};

/// Who filled the disk's queue during the range, the largest share first. Flushes belong to nobody and are left out.
/// Where a kernel thread writes back what others have buffered, ask fileUse() in io_totals.h who wrote before.
std::vector<QueueShare> queueShares(const Trace& trace, DiskId disk, TimeRange range);

/// The disk on which a thread waited while it was blocked for the whole range, which ends at its wake-up. None unless
/// a disk woke it or it slept uninterruptibly, and a request that was completed meanwhile is tied to it: its own, that
/// of the thread that woke it, as a journal's does after an fsync, or else the last before a disk's wake-up.
std::optional<DiskId> diskOfWait(const Trace& trace, ThreadId thread, TimeRange blocked);

/// "vda", after the host's name when there are several.
QString diskName(const Trace& trace, DiskId disk);

} // namespace stallview::analysis
