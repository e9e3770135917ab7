#pragma once

#include "core/model/trace.h"

namespace stallview::analysis {

struct MemoryWait {
    MemoryStall kind = MemoryStall::MajorFault;
    TimeRange range;
    /// Whether it rests on the states alone, with no event of a fault or reclaim.
    bool isInferred = false;

    /// "major fault".
    QString name() const { return memoryStallNames[indexOf(kind)]; }
};

/// The thread's recorded stalls that reach into the range, in order and unclipped. In reclaim and compaction a thread
/// is often on its CPU.
std::vector<MemoryWait> memoryStalls(const Trace& trace, ThreadId thread, TimeRange range);

/// Whether the thread was blocked for memory at that time. A major fault reads from swap or from a mapped file, and
/// the trace does not say which; the wake-up tells of the disk.
std::optional<MemoryWait> memoryWaitAt(const Trace& trace, ThreadId thread, Time time);

/// The lane of the thread's stalls, or None.
LaneId memoryStallLane(const Trace& trace, ThreadId thread);

} // namespace stallview::analysis
