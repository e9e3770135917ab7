#pragma once

#include "core/ctf/packets/source_reader.h"

namespace stallview::ctf {

/// Joins traces into one recording. Unrelated ones are never blended: the error then lists them as choices.
Result<Recording> openRecording(const std::vector<TraceFiles>& folders, TraceSelection selection,
                                const std::stop_token& stop);

} // namespace stallview::ctf
