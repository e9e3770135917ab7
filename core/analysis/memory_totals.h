#pragma once

#include "core/analysis/thread_choice.h"
#include "core/model/trace.h"

#include <stop_token>

namespace stallview::analysis {

/// What the chosen threads of a process did with memory in a range.
struct ProcessMemory {
    ThreadId leader = ThreadId::Unknown;
    std::int64_t faults = 0;
    std::int64_t majorFaults = 0;
    /// Whether some of its waits may have been major faults, or may not.
    bool hasDoubtfulFaults = false;
    /// How far its pages had grown since the range began: at most, and at the end.
    std::int64_t peakPages = 0;
    std::int64_t pages = 0;
    /// By MemoryStall.
    std::array<Duration, memoryStallNames.size()> stalled{};
    /// Its longest stall or, without one, the moment of its peak or of its first fault.
    TimeRange example;
    ThreadId exampleThread = ThreadId::Unknown;

    Duration allStalled() const { return std::accumulate(stalled.begin(), stalled.end(), Duration()); }
};

/// The processes that had faults, pages or stalls: the longest stalled first, then by peak and by faults.
std::vector<ProcessMemory> memoryByProcess(const Trace& trace, TimeRange range, const ThreadChoice& threads,
                                           const std::stop_token& stop = {});

/// Whether all of the process's page events in the range were recorded.
bool arePagesKnown(const Trace& trace, ThreadId leader, TimeRange range);

} // namespace stallview::analysis
