#pragma once

#include "core/model/column.h"
#include "core/model/ids.h"

#include <array>

namespace stallview {

/// A trace does not say how large its pages are. This is so on x86, and usual elsewhere.
inline constexpr std::int64_t pageBytes = 4096;

/// What the kernel kept a thread waiting for.
enum class MemoryStall : std::uint8_t { MajorFault, Reclaim, CgroupReclaim, Compaction };

/// By MemoryStall: the names of the spans in a thread's lane of stalls, whose key begins as given.
inline constexpr std::array memoryStallNames{"major fault", "direct reclaim", "cgroup reclaim", "compaction"};
inline constexpr const char* memoryStallLaneKey = "memory/stalls/";

struct MemoryEvent {
    enum class Kind : std::uint16_t {
        Fault,
        /// The thread's last fault has turned out to wait for I/O.
        MajorFault,
        /// The same, unless the wait was in a system call that was not recorded.
        MaybeMajorFault,
        /// Pages were allocated for the thread, or such pages were freed by anyone.
        Pages,
    };

    Time time;
    ThreadId thread = ThreadId::Unknown;
    /// Negative for freed ones.
    std::int16_t pages = 0;
    Kind kind = Kind::Fault;

    bool operator==(const MemoryEvent&) const = default;
};

/// What a host's tracer was told to record, whether or not it then happened.
struct RecordedMemory {
    bool faults = false;
    bool pages = false;
    bool reclaim = false;
    bool compaction = false;
    /// Whether a thread that blocks in no recorded system call is in none at all.
    bool allCalls = false;
    /// Where page events were lost.
    std::vector<TimeRange> gaps;
};

/// Faults and pages. core/analysis/memory_totals.h and memory_waits.h have the queries.
struct MemoryUse {
    Column<MemoryEvent> events;
    /// Read it through recordedOn().
    std::vector<RecordedMemory> recordedByHost;
    bool hasStalls = false;

    const RecordedMemory& recordedOn(HostId host) const
    {
        static const RecordedMemory nothing;
        return indexOf(host) < recordedByHost.size() ? recordedByHost[indexOf(host)] : nothing;
    }
};

} // namespace stallview
