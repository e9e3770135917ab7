#pragma once

#include "core/ctf/packets/source_reader.h"

namespace stallview::ctf {

enum class Selection : std::uint8_t {
    /// The folders were found by searching, so only those that overlap in time belong together.
    Found,
    /// The user named them one by one, so different hosts belong together whatever their clocks say.
    Named,
};

/// Joins traces into one recording. Unrelated ones are never blended: the error then lists them as choices.
Result<Recording> openRecording(const std::vector<TraceFolder>& folders, Selection selection,
                                const std::stop_token& stop);

} // namespace stallview::ctf
