#pragma once

#include "core/analysis/jvm_scope.h"

namespace stallview::analysis {

/// How the memory that the program holds on to changes, judged by what the heap holds after the collections that
/// clear the old generation. After a young one it also holds the old generation's garbage, which always grows.
struct LiveSet {
    enum class Basis : std::uint8_t {
        None,
        FullCollections,
        /// What was allocated during the cycle counts too.
        ConcurrentCycles,
        /// The last of each series. G1 leaves the garbage that is not worth moving.
        MixedCollections,
    };
    enum class Trend : std::uint8_t {
        Unknown, ///< too few collections
        Unclear, ///< the scatter is as large as any change
        Growing,
        LevelledOff, ///< it grew, but not clearly in the later half
        Shrinking,
    };

    static constexpr std::size_t fewestPoints = 6;

    Basis basis = Basis::None;
    /// In order of time. Each has `usedAfter`.
    std::vector<const Collection*> points;
    Trend trend = Trend::Unknown;

    /// By least squares.
    struct Line {
        double bytesPerSecond = 0;
        /// Half the width of the slope's 95 % confidence interval.
        double margin = 0;
        /// At the first point.
        double firstBytes = 0;
    };
    std::optional<Line> line;
};

LiveSet liveSetOf(const JvmScope& scope);

} // namespace stallview::analysis
