#pragma once

#include "core/model/trace.h"

namespace stallview::analysis {

struct MemoryWait {
    MemoryStall kind = MemoryStall::MajorFault;
    TimeRange range;

    /// "major fault".
    QString name() const { return memoryStallNames[indexOf(kind)]; }
};

/// The thread's recorded stalls that reach into the range, in order and unclipped. In reclaim and compaction a thread
/// is often on its CPU.
std::vector<MemoryWait> memoryStalls(const Trace& trace, ThreadId thread, TimeRange range);

/// Whether the thread was blocked for memory at that time: in a recorded stall or, without events of faults, in
/// what its states show to be a major fault.
bool waitsForMemory(const Trace& trace, ThreadId thread, Time time);

} // namespace stallview::analysis
