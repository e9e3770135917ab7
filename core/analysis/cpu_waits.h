#pragma once

#include "core/analysis/critical_path.h"

namespace stallview::analysis {

/// A part of a thread's wait, with the CPU that it was queued on and what that ran meanwhile.
struct CpuWait {
    TimeRange range;
    CpuId cpu = CpuId::Unknown;
    ThreadId holder = ThreadId::Unknown;
    /// The interrupt that took most of the CPU's time, if one did.
    NameId interrupt = NameId::None;
    /// Inferred: the scheduler left the CPU idle although the thread could have run.
    bool isThrottled = false;
    /// The thread changed queues at a time that the trace does not tell, so the CPU and its holder are unknown.
    bool movedUnseen = false;
};

/// Splits a WaitCpu segment, without a gap, wherever its queue or that CPU's thread changes.
std::vector<CpuWait> cpuWaits(const Trace& trace, const PathSegment& waiting);

/// What kept a thread off the CPU for a part of its wait.
struct CpuHolder {
    /// The first of its stretches or, of threads that share a name, one of the thread that held the CPU longest.
    CpuWait example;
    std::size_t threads = 0;
    Duration time{};
    /// The system call in which the example's thread spent most of the time that it held the CPU, if there is one.
    NameId syscall = NameId::None;
};

/// Only so many holders are looked at for their system call.
inline constexpr std::size_t mostNamedCpuHolders = 3;

/// Shares out the whole of a thread's wait, the largest first. Threads of one name count together.
std::vector<CpuHolder> cpuHolders(const Trace& trace, ThreadId thread, TimeRange wait);

/// Calls `visit(range, thread)` for each turn on the CPU, clipped to the range and covering it.
void forEachTurn(const Cpu& cpu, TimeRange range, const std::function<void(TimeRange, ThreadId)>& visit);

} // namespace stallview::analysis
