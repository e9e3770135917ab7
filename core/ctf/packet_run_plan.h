#pragma once

#include "core/ctf/packets/source.h"

namespace stallview::ctf {

/// A stream of a recording, with the packets of it that are to be decoded.
struct StreamRange {
    std::uint32_t source = 0;
    const Stream* stream = nullptr;
    std::size_t firstPacket = 0;
    std::size_t endPacket = 0;
};

/// Packets of one stream that a worker decodes in one go.
struct PlannedPacketRun {
    /// A position among the stream ranges.
    std::size_t stream = 0;
    std::size_t firstPacket = 0;
    std::size_t endPacket = 0;
    qint64 bytes = 0;
    bool isWholeFile = false;
};

/// The packets of every stream that may hold events in the range. Streams with none are left out.
std::vector<StreamRange> streamsIn(const Recording& recording, TimeRange range);

/// Leaves files whole, which costs no copy, except for those so much busier than the rest that cores would idle.
std::vector<PlannedPacketRun> planPacketRuns(const std::vector<StreamRange>& streams, int workers);

/// Cuts some packets of a stream into packet runs small enough to copy.
std::vector<PlannedPacketRun> cutIntoPacketRuns(const Stream& stream, PlannedPacketRun packets);

} // namespace stallview::ctf
