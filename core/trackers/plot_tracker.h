#pragma once

#include "core/kernel/tracker.h"
#include "core/trackers/tracker_settings.h"

namespace stallview::trackers {

/// Makes a counter of each numeric field that the user names: one for each process, or for a kernel's event, each host.
class PlotTracker : public kernel::Tracker {
public:
    PlotTracker(kernel::LiveTrace& trace, const std::vector<PlottedField>& named);

    void subscribe(kernel::Subscription& events) override;
    void noteGap(const kernel::EventGap& gap) override;
    void finish(Time end) override;

private:
    struct Counter {
        CounterLaneBuilder* lane = nullptr;
        const kernel::EventOrigin* origin = nullptr;
    };
    struct Plot {
        PlottedField named;
        bool hasEvent = false;
        bool hasField = false;
        std::map<std::pair<HostId, Tid>, Counter> counters;
    };

    CounterLaneBuilder& addCounter(const PlottedField& named, HostId host, Tid pid);

    std::vector<Plot> m_plots;
    std::map<HostId, LaneGroupId> m_groups;
};

} // namespace stallview::trackers
