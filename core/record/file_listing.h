#pragma once

#include "core/model/ids.h"
#include "core/tracepoints/open_files.h"

namespace stallview::record {

/// The files that this machine's processes have open, as far as this user may know, on the monotonic clock. Each
/// look-up is traced too, and must not push a stall out of the buffers: so it stops after about `mostCalls` system
/// calls, and takes the processes that are named `first` before the others.
tracepoints::OpenFiles listOpenFiles(const std::vector<Tid>& first, int mostCalls);

} // namespace stallview::record
