#pragma once

#include "core/perf/perf_file.h"
#include "core/tracepoints/record.h"

namespace stallview::perf {

/// A file that perf did not finish has no formats, only each tracepoint's id. This knows the scheduler's main events
/// of a 64-bit kernel by their records, and returns their formats by id.
std::map<std::uint64_t, tracepoints::Format> schedulerFormatsByShape(const PerfFile& file);

} // namespace stallview::perf
