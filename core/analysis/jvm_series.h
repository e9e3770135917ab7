#pragma once

#include "core/analysis/jvm_scope.h"

#include <array>

/// What the GC and compiler charts plot, thinned to a size that does not grow with the recording.
namespace stallview::analysis {

/// In order of time. Where there are many, the longest in each of `bins` of the range.
std::vector<const JvmStop*> longestGcStops(const JvmScope& scope, std::size_t bins);
/// The same for the safepoints that hold no GC pause.
std::vector<const JvmStop*> longestOtherStops(const JvmScope& scope, std::size_t bins);
std::vector<const AllocationStall*> longestStalls(const JvmScope& scope, std::size_t bins);
/// The same for the fullest heap before a collection, or the emptiest after one.
std::vector<const HeapReading*> extremeHeapReadings(const JvmScope& scope, HeapReading::When when, std::size_t bins);

/// The same for the collections that leave the most in a space.
std::vector<const Collection*> fullestCollections(const JvmScope& scope, PackedBytes (*usedIn)(const Collection&),
                                                  std::size_t bins);

/// The stops and ZGC's stalls from `shortest` up to `limit`.
struct StopBin {
    Duration shortest{};
    Duration limit{};
    std::int64_t stops = 0;
    std::int64_t stalls = 0;
    TimeRange longest;
};

/// Five bins for each power of ten, from the shortest one's to the longest's.
std::vector<StopBin> stopHistogram(const JvmScope& scope);

struct CompileBin {
    TimeRange range;
    /// The compiler threads' time, at levels 1 to 3 and at level 4.
    std::array<Duration, 2> timeByTier{};
    std::int64_t finished = 0;
    /// Since the start of the scope.
    std::int64_t codeBytesSoFar = 0;
};

std::vector<CompileBin> compileActivity(const JvmScope& scope, const QString& methodText, std::size_t bins);

} // namespace stallview::analysis
