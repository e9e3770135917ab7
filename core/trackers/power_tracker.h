#pragma once

#include "core/kernel/tracker.h"

namespace stallview::kernel {

/// Gives each CPU a lane of its frequency, and one of its idle states.
class PowerTracker : public Tracker {
public:
    using Tracker::Tracker;

    void subscribe(Subscription& events) override;
    void noteGap(const EventGap& gap) override;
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
    void setFrequency(const TrackedEvent& event, int cpu, std::uint32_t kilohertz);
    void setIdleState(const TrackedEvent& event, int cpu, std::uint32_t state);

    std::map<HostId, Host> m_hosts;
};

} // namespace stallview::kernel
