#pragma once

#include "core/analysis/jvm_scope.h"

namespace stallview::analysis {

/// The minute in which a JVM stood still the longest.
struct WorstMinute {
    TimeRange range;
    Duration stopped{};
    /// "stood still for 32.4 % of its worst minute, in 79 stops, against 0.6 % overall."
    QString phrase;
};

/// Absent where the scope is shorter than a minute, or has no stop or no timestamps.
std::optional<WorstMinute> worstMinuteOf(const JvmScope& scope);

} // namespace stallview::analysis
