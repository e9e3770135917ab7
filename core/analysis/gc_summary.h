#pragma once

#include "core/analysis/jvm_scope.h"

namespace stallview {

struct CollectionGroup {
    QString kind;
    QString cause;
    std::int64_t count = 0;
    std::optional<Duration> pauseTotal;
    std::optional<Duration> longestPause;
};

/// Pauses and stops are clipped to the range. A collection that reaches into it counts whole.
struct GcSummary {
    std::int64_t collections = 0;
    std::int64_t globalCollections = 0;
    /// By kind and cause, the longest total pause first.
    std::vector<CollectionGroup> groups;

    /// When false, the total and the longest are the collections' own figures, or absent.
    bool pausesRecorded = true;
    /// Ascending.
    std::vector<Duration> pauseLengths;
    std::optional<Duration> pauseTotal;
    std::optional<Duration> longestPause;
    std::int64_t safepoints = 0;
    Duration safepointTotal{};
    std::optional<Duration> longestTimeToSafepoint;
    /// Of the stops that hold a GC pause. It includes reaching the safepoint.
    std::optional<Duration> longestGcStop;

    /// The part of the range that the files cover, summed over the JVMs.
    Duration observed{};
    /// The share of that without a GC pause.
    std::optional<double> throughput;
    /// In bytes a second, from the heap's growth between collections.
    std::optional<double> allocationRate;

    GcStatistics statistics;
    /// Each distinct one.
    QStringList compactReasons;
    QStringList fixupReasons;

    /// The nearest rank: 0.99 gives p99.
    std::optional<Duration> pausePercentile(double share) const;
};

GcSummary summariseGc(std::span<const JvmScope> scopes);

} // namespace stallview
