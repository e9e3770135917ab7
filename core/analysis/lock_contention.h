#pragma once

#include "core/analysis/spans.h"

namespace stallview::analysis {

/// Who had a lock for a part of the time that others waited for it.
struct LockHolder {
    /// A thread or its name. Absent where the recording does not tell.
    FieldValue owner;
    /// Summed over the waiters, as ContendedLock::waits is.
    Duration waitedFor{};
};

struct ContendedLock {
    enum class Kind : std::uint8_t { Monitor, Park };

    Kind kind = Kind::Monitor;
    QString className;
    FieldValue address;
    /// Of the whole waits.
    LatencyStatistics waits;
    std::size_t waitingThreads = 0;
    /// The one that kept others waiting longest first.
    std::vector<LockHolder> holders;
    /// Each of the waits.
    std::vector<FoundSpan> longestFirst;
};

/// The Java monitors and locks that the threads waited for in the range, the one with the most time first.
std::vector<ContendedLock> contendedLocks(const Trace& trace, TimeRange range, const ThreadChoice& threads,
                                          const std::stop_token& stop = {});

} // namespace stallview::analysis
