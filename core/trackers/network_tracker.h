#pragma once

#include "core/trackers/rate_counter.h"
#include "core/trackers/segment_matcher.h"

#include <set>

namespace stallview::trackers {

/// Follows packets: each interface's throughput, the connections and their threads, which packet woke which thread,
/// and where another host sent it.
class NetworkTracker : public kernel::Tracker {
public:
    using kernel::Tracker::Tracker;

    void subscribe(kernel::Subscription& events) override;
    void noteGap(const kernel::EventGap& gap) override;
    void finish(Time end) override;

private:
    struct Flow {
        ConnectionId id = ConnectionId::None;
        ThreadId user = ThreadId::Unknown;
        /// The sequence number after the last byte sent.
        std::optional<std::uint32_t> sentUpTo;
    };

    struct Arrival {
        Time time;
        /// Null for a packet of no connection.
        Flow* flow = nullptr;
        std::optional<SegmentKey> segment;
        bool hasData = false;
        /// A position in m_arrivals.
        std::optional<std::size_t> seen;
    };

    /// The packets that a CPU is delivering. The kernel may record a whole batch before it wakes anyone.
    struct Delivery {
        std::vector<Arrival> arrivals;
        ThreadId under = ThreadId::Unknown;
        bool hasWoken = false;
    };

    struct HostInterfaces {
        std::array<std::map<std::string, RateCounter, std::less<>>, 2> lanes;
        std::vector<TimeRange> gaps;
        bool hasTooMany = false;
    };

    void countBytes(const kernel::TrackedEvent& event, const PacketFields& fields);
    void follow(const kernel::TrackedEvent& event, const PacketFields& fields, bool showsSoftirqs);
    Flow& flowOf(const FlowKey& key);
    void use(Flow& flow, ThreadId thread);
    ThreadId senderOf(const kernel::TrackedEvent& event, bool showsSoftirqs) const;
    void deliver(const kernel::TrackedEvent& event, const Arrival& arrival);
    void wake(const kernel::TrackedEvent& event);
    const Arrival* arrivalFor(const Delivery& delivery, ThreadId woken) const;
    void pairSegments();
    void pairConnections();

    std::map<HostId, HostInterfaces> m_interfaces;
    std::map<FlowKey, Flow> m_flows;
    /// By CpuId.
    std::vector<Delivery> m_deliveries;
    std::set<HostId> m_hostsWithHeaders;
    /// Kept only if there are several such hosts.
    std::vector<SeenSegment> m_sends;
    std::vector<SeenSegment> m_arrivals;
};

} // namespace stallview::trackers
