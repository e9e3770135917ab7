#pragma once

#include "core/model/trace.h"

#include <stop_token>

namespace stallview::jvm {

/// Gives each of the trace's JVMs a group of lanes: stops, stalls, concurrent phases, compilations and the heap. What
/// a single thread did goes under that thread, which is added if the kernel does not show it. Flight recordings are
/// read again for the program's own events and samples. All that is kept in the store, or else in memory.
void addJvmLanes(Trace& trace, std::shared_ptr<ChunkStore> store = {}, const std::stop_token& stop = {});

} // namespace stallview::jvm
