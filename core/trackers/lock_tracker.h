#pragma once

#include "core/kernel/tracker.h"

#include <unordered_set>

namespace stallview::kernel {

/// Writes Trace::lockCalls, from the arguments of futex, fcntl and flock.
class LockTracker : public Tracker {
public:
    using Tracker::Tracker;

    void subscribe(Subscription& events) override;
    void noteGap(const EventGap& gap) override;

private:
    void noteFutex(const TrackedEvent& event, std::uint64_t address, std::uint64_t operation, std::uint32_t value);
    void leaveFileCall(const TrackedEvent& event, std::int64_t result);

    /// The threads that are in a call which locks or unlocks a file.
    std::unordered_set<ThreadId> m_locking;
};

} // namespace stallview::kernel
