#pragma once

#include "core/kernel/tracker.h"

#include <unordered_map>

namespace stallview::trackers {

/// Follows each page from the thread for which it was allocated to whoever frees it, and gives the processes that grew
/// most a lane. Pages from before the trace, or from before lost events, belong to no one.
class PageTracker : public kernel::Tracker {
public:
    using kernel::Tracker::Tracker;

    void subscribe(kernel::Subscription& events) override;
    void noteGap(const kernel::EventGap& gap) override;
    void finish(Time end) override;

private:
    /// The owners of neighbouring pages. A huge page may be freed in pieces, so each page has its own.
    struct Owners {
        static constexpr std::size_t count = 64;

        Owners() { byPage.fill(ThreadId::Unknown); }
        std::array<ThreadId, count> byPage;
    };

    void giveTo(ThreadId owner, const kernel::TrackedEvent& event, std::uint64_t firstPage, std::uint64_t order);

    /// By page frame number, divided by Owners::count.
    std::map<HostId, std::unordered_map<std::uint64_t, Owners>> m_owners;
};

} // namespace stallview::trackers
