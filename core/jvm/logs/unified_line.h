#pragma once

#include "core/jvm/logs/log_run.h"

namespace stallview::jvm {

/// What follows "Using " in a run's first line.
inline constexpr std::pair<std::string_view, Collector> unifiedCollectorNames[]{
    {"G1", Collector::G1},
    {"Serial", Collector::Serial},
    {"Parallel", Collector::Parallel},
    {"Shenandoah", Collector::Shenandoah},
    {"The Z Garbage Collector", Collector::Zgc},
    {"Concurrent Mark Sweep", Collector::Cms},
    {"Epsilon", Collector::Epsilon}};

/// A line of HotSpot's unified log, split at the end of its decorators.
struct UnifiedLine {
    LogStamp stamp;
    std::string_view message;
    /// Whether its tags begin with "gc" or "safepoint".
    bool hasOurTag = false;
    /// Whether its level is debug or trace.
    bool isDetail = false;
    /// Empty without hasOurTag.
    std::string_view tags;
    /// The number of a line that has only one of the two decorators, which look alike.
    Tid pidOrTid = Tid::Unknown;
    /// What stands in front of the decorators.
    std::string_view prefix;

    /// Passes over application output in front of the decorators. Without any, the whole line is the message.
    static UnifiedLine parse(std::string_view line);
};

} // namespace stallview::jvm
