#pragma once

#include "core/model/trace.h"

namespace stallview::source {

/// Adds a diagnostic for each kind of event that the host did not record, with what that costs.
void adviseOnMissingEvents(Trace& trace, HostId host);

} // namespace stallview::source
