#pragma once

#include "core/jvm/logs/log_input.h"
#include "core/jvm/recording.h"

namespace stallview {

// Each takes any text.
JvmReading readUnifiedLog(LogInput& log);
JvmReading readJdk8Log(LogInput& log);
JvmReading readVerboseGc(LogInput& log);

} // namespace stallview
