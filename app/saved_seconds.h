#pragma once

#include "core/record/flight_recorder.h"

namespace stallview::app {

/// Reads what a flight recorder has saved. Prints the folder with the sentence about its stall, and tells how many
/// seconds the buffers held.
void describeSavedSeconds(const record::SavedSeconds& saved, const record::TraceOptions& options);

} // namespace stallview::app
