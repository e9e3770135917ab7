#pragma once

#include "core/ctf/packets/source.h"

namespace stallview::ctf {

/// What the decoders found of an excerpt in one packet.
struct KeptOfPacket {
    /// In order. They may touch or overlap.
    std::vector<PacketSlice> slices;
    /// Whether it could not be decoded to its end.
    bool isDamaged = false;
    /// Whether events follow the range in it.
    bool outlastsRange = false;
};

/// A packet of a cut.
struct CutPacket {
    /// Lends its header, and the events of the slice, which may be none.
    const StreamPacket* original = nullptr;
    PacketSlice slice;
    std::uint64_t missingPacketsBefore = 0;
    std::uint64_t lostEvents = 0;
};

/// The packets that hold a stream's part of its source's excerpt, at least one. Within the range they tell of the same
/// losses and pauses as the originals, and what is left out before and after it counts as a missing packet. `kept` is
/// by position in Stream::packets.
std::vector<CutPacket> cutStream(const Source& source, const Stream& stream,
                                 const std::map<std::size_t, KeptOfPacket>& kept);

} // namespace stallview::ctf
