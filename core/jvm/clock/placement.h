#pragma once

#include "core/jvm/recording.h"
#include "core/model/trace.h"

namespace stallview::jvm {

ClockFit manualClock(Duration offset);

/// Finds the JVM's process in the kernel trace, fits its clock, and moves its events onto the trace's. With an
/// `offset`, that is used instead of the fit. The recording must be tidy.
void placeOnTrace(Trace& trace, JvmRecording& recording, std::optional<Duration> offset);

} // namespace stallview::jvm
