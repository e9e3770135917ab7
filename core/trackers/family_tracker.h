#pragma once

#include "core/kernel/tracker.h"

#include <unordered_map>

namespace stallview::kernel {

/// Writes each thread's parent and pid namespace, from forks and the statedump.
class FamilyTracker : public Tracker {
public:
    using Tracker::Tracker;

    void subscribe(Subscription& events) override;

private:
    void subscribeToForks(Subscription& events);
    void subscribeToStatedump(Subscription& events);
    /// The latest thread with the tid, or null.
    LiveThread* find(HostId host, std::int64_t tid);

    /// By host, then by tid. It holds the first `m_listed` threads.
    std::map<HostId, std::unordered_map<Tid, LiveThread*>> m_threads;
    std::size_t m_listed = 0;
};

} // namespace stallview::kernel
