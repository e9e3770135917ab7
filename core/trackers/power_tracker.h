#pragma once

#include "core/kernel/tracker.h"

namespace stallview::trackers {

/// Gives each CPU a lane of its frequency, and one of its idle states.
class PowerTracker : public kernel::Tracker {
public:
    using kernel::Tracker::Tracker;

    void subscribe(kernel::Subscription& events) override;
    void noteGap(const kernel::EventGap& gap) override;
    void finish(Time end) override;

private:
    struct CpuLanes {
        CounterLaneBuilder* frequency = nullptr;
        SpanLaneBuilder* idle = nullptr;
        Time gapUntil = Time::min();
    };

    struct Host {
        std::map<int, CpuLanes> cpus;
        /// One CPU can set another's frequency, so a loss on any of them hides them all.
        Time gapUntil = Time::min();
    };

    LaneInfo laneOf(HostId host, int cpu, const QString& key, const QString& what);
    void setFrequency(const kernel::TrackedEvent& event, int cpu, std::uint32_t kilohertz);
    void setIdleState(const kernel::TrackedEvent& event, int cpu, std::uint32_t state);

    std::map<HostId, Host> m_hosts;
};

} // namespace stallview::trackers
