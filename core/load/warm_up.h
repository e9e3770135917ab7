#pragma once

#include "core/model/trace.h"

#include <stop_token>

namespace stallview::load {

/// Touches the mapped pages that drawing reads, up to a quarter of the machine's memory. Otherwise the first frame at
/// each zoom pays thousands of page faults.
void warmUp(const Trace& trace, const std::stop_token& stop = {});

} // namespace stallview::load
