#pragma once

#include "core/model/trace.h"

namespace stallview {

/// Gives each of the trace's JVMs a group of lanes: stops, stalls, concurrent phases, compilations and the heap. What
/// a single thread did goes under that thread.
void addJvmLanes(Trace& trace);

} // namespace stallview
