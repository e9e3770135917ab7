#pragma once

#include "core/ctf/packets/source.h"

// The library can only begin at the start of a packet. So a load notes where events lie in large packets, and later the
// library is shown a packet that begins there.

namespace stallview::ctf {

/// Smaller packets are replayed in the time that a decoder takes to start.
inline constexpr qint64 leastPacketWorthSeeking = 2 << 20;

struct SeekPoint {
    /// Among the streams of all sources.
    std::uint64_t stream = 0;
    Time packetBegin;
    /// From the packet's start.
    qint64 byte = 0;
    std::uint64_t cycles = 0;
};

/// For Trace::eventIndex.
std::vector<std::uint64_t> packSeekPoints(std::vector<SeekPoint> points);
std::vector<SeekPoint> unpackSeekPoints(const std::vector<std::uint64_t>& words);

/// Leaves out what the points show to lie outside the range, in the packets at its ends.
void narrowPackets(Recording& recording, const std::vector<SeekPoint>& points, TimeRange range);

} // namespace stallview::ctf
