#pragma once

#include "core/ctf/packets/source.h"
#include "core/model/result.h"
#include "core/source/trace_source.h"

namespace stallview::ctf {

/// A clock for each host. Where several recorded packets, it decodes the channels that hold those.
/// It is an error if the traces belong together only by their packets, and those do not link them.
Result<std::vector<HostClock>> findHostClocks(const Recording& recording, const source::SourceOptions& options,
                                              const std::stop_token& stop);

/// From now on the recording's packets and events have the timeline's times. Adds a warning for each host that is
/// not synchronised.
void correctClocks(Recording& recording, const std::vector<HostClock>& clocks);

} // namespace stallview::ctf
