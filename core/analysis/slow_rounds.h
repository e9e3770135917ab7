#pragma once

#include "core/analysis/habit.h"

#include <map>
#include <stop_token>

namespace stallview::analysis {

/// Finds where a thread broke its own habit, from its states alone. Any number of threads may use it at once.
class SlowRounds {
public:
    SlowRounds(const Trace& trace, TimeRange range, std::stop_token stop);

    struct OfThread {
        std::vector<SlowCase> cases;
        bool hasHabit = false;
    };

    /// Its slow rounds, its noticeable waits for a CPU and, if it is real-time, its late wake-ups.
    OfThread of(ThreadId thread) const;

private:
    /// A thread's interruptible waits, by call. Where calls were not recorded, all are in one.
    using Sleeps = std::map<NameId, RoughLengths>;

    Sleeps sleepsOf(ThreadId thread) const;
    bool waitsForLock(ThreadId thread, TimeRange awake, NameId call) const;
    std::vector<SlowCase> lateWakeUps(ThreadId thread) const;

    const Trace& m_trace;
    TimeRange m_range;
    std::stop_token m_stop;
    /// By thread: whether it ever waited for a mutex or was refused a file's lock.
    std::vector<bool> m_meetsLocks;
};

} // namespace stallview::analysis
