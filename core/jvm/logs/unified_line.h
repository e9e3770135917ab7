#pragma once

#include "core/jvm/logs/log_run.h"

namespace stallview {

/// A line of HotSpot's unified log, split at the end of its decorators.
struct UnifiedLine {
    LogStamp stamp;
    std::string_view message;
    /// Whether its tags begin with "gc" or "safepoint".
    bool hasOurTag = false;

    /// Passes over application output in front of the decorators. Without any, the whole line is the message.
    static UnifiedLine parse(std::string_view line);
};

} // namespace stallview
