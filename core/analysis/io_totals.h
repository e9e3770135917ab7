#pragma once

#include "core/analysis/thread_choice.h"

#include <stop_token>

namespace stallview::analysis {

struct Traffic {
    std::int64_t readBytes = 0;
    std::int64_t writeBytes = 0;
    std::int64_t reads = 0;
    std::int64_t writes = 0;
    /// Calls such as fsync, or a disk's flushes.
    std::int64_t syncs = 0;

    std::int64_t bytes() const { return readBytes + writeBytes; }
    void add(const DiskRequest& request);
    Traffic& operator+=(const Traffic& other);
    bool operator==(const Traffic&) const = default;
};

/// What a thread did with a file, or the sum of several such.
struct FileUse {
    /// Of a sum, a thread of the process that moved the most. Unknown for requests whose asker is.
    ThreadId thread = ThreadId::Unknown;
    /// None stands for sockets, pipes, files that the trace does not name, and requests made outside any call.
    NameId file = NameId::None;
    Traffic calls;
    /// The requests that it asked for.
    Traffic disk;
    /// Uninterruptible sleep in the calls, within the range.
    Duration waited{};
    /// The longest call that slept or else the first call or request, and whose that was.
    TimeRange example;
    ThreadId exampleThread = ThreadId::Unknown;
    bool hasExampleSlept = false;
};

/// Who read or wrote how much of which file: an entry for each thread and file, the most bytes first. A call or
/// request counts in the range in which it ends.
std::vector<FileUse> fileUse(const Trace& trace, TimeRange range, const ThreadChoice& threads = {},
                             const std::stop_token& stop = {});

// Each sums fileUse(), and keeps its order.
std::vector<FileUse> useByProcess(const Trace& trace, const std::vector<FileUse>& uses);
std::vector<FileUse> useByFile(const Trace& trace, const std::vector<FileUse>& uses);

struct DiskTotals {
    Traffic traffic;
    /// Over the requests that are timed.
    std::int64_t timed = 0;
    Duration latencies{};
    std::optional<DiskRequest> slowest;
};

/// Of the requests that were completed in the range, and asked for by the threads.
DiskTotals diskTotals(const Trace& trace, DiskId disk, TimeRange range, const ThreadChoice& threads = {});

} // namespace stallview::analysis
