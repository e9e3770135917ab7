#pragma once

#include "core/jvm/logs/log_run.h"

namespace stallview::jvm {

/// A line of HotSpot's unified log, split at the end of its decorators.
struct UnifiedLine {
    LogStamp stamp;
    std::string_view message;
    /// Whether its tags begin with "gc" or "safepoint".
    bool hasOurTag = false;
    /// Whether its level is debug or trace.
    bool isDetail = false;
    /// Empty unless they do.
    std::string_view tags;
    /// The number of a line that has only one of the two decorators, which look alike.
    Tid pidOrTid = Tid::Unknown;
    /// What stands in front of the decorators.
    std::string_view prefix;

    /// Passes over application output in front of the decorators. Without any, the whole line is the message.
    static UnifiedLine parse(std::string_view line);
};

} // namespace stallview::jvm
