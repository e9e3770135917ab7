#pragma once

#include "core/trackers/packet_fields.h"

namespace stallview::trackers {

/// A TCP segment as one interface saw it leave or arrive.
struct SeenSegment {
    Time time;
    SegmentKey key;
    std::uint32_t bytes = 0;
    /// Different for each FlowKey.
    ConnectionId connection = ConnectionId::None;
    /// Its sender, or the thread that it woke.
    ThreadId thread = ThreadId::Unknown;
    HostId host{};
    CpuId cpu = CpuId::Unknown;
    /// Whether all its data had been sent before.
    bool isRetransmission = false;
};

/// Finds where each segment that a host received was sent. Network cards split and join segments, so one arrival
/// belongs to the send that held its first byte.
class SegmentMatcher {
public:
    using Visit = std::function<void(const SeenSegment& sent, const SeenSegment& arrived)>;

    /// Both are in time order for each host. What a host only passed on, as to a container, is not counted as sent.
    SegmentMatcher(std::vector<SeenSegment> sends, std::vector<SeenSegment> arrivals);

    /// The pairs that hold whatever the clocks say: neither end saw the segment twice.
    void forEachCertainPair(const Visit& visit) const;
    /// For hosts on one clock. Gives each arrival, in order, the first attempt to send it. That is later than the
    /// arrival only if every attempt was.
    void forEachTransfer(const Visit& visit) const;

private:
    /// Positions in m_sends, in time order for each host.
    void findSends(const SeenSegment& arrival, std::vector<std::size_t>& found) const;
    void sortSends();
    void dropForwarded();

    /// By key.
    std::vector<SeenSegment> m_sends;
    /// For each send, the furthest that it or one before it of the same acknowledgement and variant reaches.
    std::vector<std::uint64_t> m_reach;
    std::vector<SeenSegment> m_arrivals;
};

} // namespace stallview::trackers
