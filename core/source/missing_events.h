#pragma once

#include "core/model/trace.h"

namespace stallview::source {

/// Adds a diagnostic for each kind of event that the host did not record, with what that costs. A tracer that
/// `listsThreads` with their processes needs no statedump.
void adviseOnMissingEvents(Trace& trace, HostId host, bool listsThreads = false);

} // namespace stallview::source
