#pragma once

#include "core/analysis/live_set.h"

namespace stallview::analysis {

/// In bytes.
struct SpaceSummary {
    /// The most that was in use before or after any collection.
    std::optional<std::int64_t> peak;
    std::optional<std::int64_t> afterFirst;
    std::optional<std::int64_t> afterLast;
};

/// Of the collections of one JVM that reach into a range. What none of them tells is absent.
struct MemorySummary {
    SpaceSummary heap;
    SpaceSummary young;
    SpaceSummary old;
    SpaceSummary metaspace;
    std::optional<std::int64_t> promoted;
    /// Over the time that the files cover, in bytes a second.
    std::optional<double> promotionRate;
    LiveSet liveSet;
};

MemorySummary summariseMemory(const JvmScope& scope);

} // namespace stallview::analysis
