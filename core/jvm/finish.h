#pragma once

#include "core/jvm/recording.h"

namespace stallview::jvm {

/// Sorts the events, drops fragments, and puts every pause into a stop.
void tidyRecording(JvmRecording& recording);

/// Adds what is derived from the events, once those have their final times.
Jvm finishJvm(JvmRecording recording);

} // namespace stallview::jvm
