#pragma once

#include "core/analysis/jvm_scope.h"

#include <array>

/// What the GC and compiler charts plot, thinned to a size that does not grow with the recording.
namespace stallview {

/// In order of time. Where there are many, the longest in each of `slices` of the range.
std::vector<const GcPause*> longestPauses(const JvmScope& scope, std::size_t slices);
/// The same for the safepoints that hold no GC pause.
std::vector<const JvmStop*> longestOtherStops(const JvmScope& scope, std::size_t slices);
/// The same for the fullest heap before a collection, or the emptiest after one.
std::vector<const HeapSample*> extremeHeapSamples(const JvmScope& scope, HeapSample::When when, std::size_t slices);

/// The pauses from `shortest` up to `limit`.
struct PauseBin {
    Duration shortest{};
    Duration limit{};
    std::int64_t count = 0;
    const GcPause* longest = nullptr;
};

/// Five bins for each power of ten, from the shortest pause's to the longest's.
std::vector<PauseBin> pauseHistogram(const JvmScope& scope);

struct CompileSlice {
    TimeRange range;
    /// The compiler threads' time, at levels 1 to 3 and at level 4.
    std::array<Duration, 2> timeByTier{};
    std::int64_t finished = 0;
    /// Since the start of the scope.
    std::int64_t codeBytesSoFar = 0;
};

std::vector<CompileSlice> compileActivity(const JvmScope& scope, const QString& methodText, std::size_t slices);

} // namespace stallview
