#pragma once

#include "core/ctf/packets/source.h"

namespace stallview::ctf {

/// A stretch in which a stream does not hold all that happened.
struct Gap {
    enum class Cause : std::uint8_t {
        LostEvents,
        LostPackets,
        Damage,
        NotYetRecorded,
        NoLongerRecorded,
        /// Outside the range of an excerpt.
        LeftOut,
        /// No gap as such: the stream has no open packet for a while.
        Pause,
    };

    TimeRange range;
    Cause cause = Cause::Damage;
    /// A position among the stream ranges.
    std::size_t stream = 0;
};

/// The gaps that a stream's packet headers show.
std::vector<Gap> gapsBetweenPackets(const Stream& stream, std::size_t streamNumber);

/// The stretches, in time order, in which none of the trace's streams has an open packet, though none was lost.
/// Tracing was stopped then, or else every stream was flushed and nothing happened.
std::vector<TimeRange> silencesOf(const Source& source);

} // namespace stallview::ctf
