#pragma once

#include "core/tracepoints/record.h"

#include <map>

namespace stallview::perf {

/// The formats of the tracepoints, by the kernel's id, as far as the tracing data can be read.
std::map<std::uint64_t, tracepoints::Format> formatsInTracingData(std::string_view data);

} // namespace stallview::perf
