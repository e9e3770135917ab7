#pragma once

#include "core/ctf/packets/source.h"
#include "core/model/trace_files.h"

#include <stop_token>

namespace stallview::ctf {

/// Reads the metadata and packet headers, and joins the chunks of each trace. What cannot be used is left out,
/// with the reason among the diagnostics. The traces are not yet sorted into hosts.
Recording readSources(const std::vector<TraceFiles>& folders, const std::stop_token& stop);

} // namespace stallview::ctf
