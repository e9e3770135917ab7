#pragma once

#include "core/kernel/tracker.h"

#include <unordered_map>

namespace stallview::trackers {

/// Writes Trace::lockCalls, from the arguments of futex, fcntl and flock.
class LockTracker : public kernel::Tracker {
public:
    using kernel::Tracker::Tracker;

    void subscribe(kernel::Subscription& events) override;
    void noteGap(const kernel::EventGap& gap) override;

private:
    void noteFutex(const kernel::TrackedEvent& event, std::uint64_t address, std::uint64_t operation,
                   std::uint32_t value);
    void enterFileCall(const kernel::TrackedEvent& event);
    void leaveFileCall(const kernel::TrackedEvent& event, NameId file, std::int64_t result);

    /// The threads that are in a call which locks or unlocks a file, with that file.
    std::unordered_map<ThreadId, NameId> m_locking;
};

} // namespace stallview::trackers
