#pragma once

#include "core/ctf/packets/source.h"

namespace stallview::ctf {

/// Whether both were recorded on one machine between two of its starts, whatever host names they give.
bool areOfOneBoot(const Source& left, const Source& right);
/// Whether they are known not to be.
bool areOfDifferentBoots(const Source& left, const Source& right);

/// Traces of one boot count the same ticks, but each measured on its own how these relate to the time of day. This
/// gives the trace the leader's measurement, so that their events are in their true order.
void adoptClock(Source& source, const Source& leader);
/// Whether they overlap in time, once they share a clock.
bool overlapOnOneClock(const Source& source, const Source& leader);

} // namespace stallview::ctf
