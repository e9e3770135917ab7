#pragma once

#include "core/trackers/lane_owners.h"
#include "core/trackers/pair_tracker.h"

namespace stallview::trackers {

/// Shows as an instant each event of the program that is in no span. Without context switches, the kernel's too.
class MarkTracker : public kernel::Tracker {
public:
    /// The pairs must get their subscriptions first.
    MarkTracker(kernel::LiveTrace& trace, LaneOwners& owners, const PairTracker& pairs)
        : kernel::Tracker(trace), m_owners(owners), m_pairs(pairs)
    {
    }

    void subscribe(kernel::Subscription& events) override;
    void finish(Time end) override;

private:
    LaneOwners& m_owners;
    const PairTracker& m_pairs;
    std::vector<Field> m_fields;
    bool m_lacksThreadContext = false;
};

} // namespace stallview::trackers
