#pragma once

#include "core/jvm/logs/log_input.h"
#include "core/jvm/recording.h"

namespace stallview::jvm {

/// Gives each line to the JVM that wrote it, and to the reader of its grammar. It takes any text. GC lines that yield
/// nothing are counted in a warning, and make their JVM's recordings incomplete.
JvmReading readGcLog(LogInput& log);

} // namespace stallview::jvm
