#pragma once

#include "core/kernel/tracker.h"

#include <unordered_map>

namespace stallview::trackers {

/// Writes each thread's parent and pid namespace, from forks and the statedump, and its name after an exec in a gap.
class FamilyTracker : public kernel::Tracker {
public:
    using kernel::Tracker::Tracker;

    void subscribe(kernel::Subscription& events) override;

private:
    void subscribeToForks(kernel::Subscription& events);
    void subscribeToExecs(kernel::Subscription& events);
    void subscribeToStatedump(kernel::Subscription& events);
    /// The latest thread with the tid, or null.
    kernel::LiveThread* find(HostId host, std::int64_t tid);

    /// By host, then by tid. It holds the first `m_listed` threads.
    std::map<HostId, std::unordered_map<Tid, kernel::LiveThread*>> m_threads;
    std::size_t m_listed = 0;
};

} // namespace stallview::trackers
