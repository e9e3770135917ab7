#pragma once

#include "core/ctf/packets/source.h"
#include "core/model/event_source.h"

#include <set>

namespace stallview::ctf {

/// `damagedFiles` are the stream files in which the load met a packet that cannot be decoded, and said so.
std::shared_ptr<const EventDecoder> eventDecoderFor(TracePtr trace, Recording recording,
                                                    std::set<QString> damagedFiles);

} // namespace stallview::ctf
