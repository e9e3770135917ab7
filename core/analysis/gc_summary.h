#pragma once

#include "core/analysis/jvm_scope.h"

namespace stallview::analysis {

struct CollectionGroup {
    QString kind;
    QString cause;
    std::int64_t count = 0;
    std::optional<Duration> pauseTotal;
    std::optional<Duration> longestPause;
};

struct StallTotals {
    std::int64_t count = 0;
    /// Summed over the threads.
    Duration total{};
    Duration longest{};
};

/// Pauses, stops and stalls are clipped to the range. A collection or a sum of pacing that reaches into it counts
/// whole. A figure is of the JVMs that recorded it, and absent if none did.
struct GcSummary {
    /// Whether events are missing from the figures: a file lost some, or else a JVM lacks what another recorded.
    bool isIncomplete = false;
    bool lostEvents = false;

    bool collectionsRecorded = false;
    std::int64_t collections = 0;
    std::int64_t globalCollections = 0;
    /// The collections that had one.
    std::optional<std::int64_t> evacuationFailures;
    /// By kind and cause, the longest total pause first.
    std::vector<CollectionGroup> groups;

    /// When false, the total and the longest are the collections' own figures, or lack a JVM, or are absent.
    bool pausesRecorded = false;
    /// Ascending.
    std::vector<Duration> pauseLengths;
    std::optional<Duration> pauseTotal;
    std::optional<Duration> longestPause;
    std::int64_t safepoints = 0;
    Duration safepointTotal{};
    std::optional<Duration> longestTimeToSafepoint;
    /// For whatever operation, reaching the safepoint included. Without safepoints, a stop is only its pause.
    std::optional<Duration> stopTotal;
    std::optional<Duration> stopP99;
    std::optional<Duration> longestStop;

    /// ZGC's allocation stalls and Shenandoah's pacing.
    std::optional<StallTotals> allocationStalls;
    bool hasPacing = false;
    /// Whether a JVM runs one of those collectors, and did not record them.
    bool lacksStalls = false;
    /// Only a log has them, so their lack says nothing.
    StallTotals relocationStalls;

    /// The part of the range that the files cover, summed over the JVMs whose pause total is known.
    Duration observed{};
    /// The share of that without a GC pause.
    std::optional<double> throughput;
    /// The share of that in which no thread was stopped or stalled.
    std::optional<double> applicationThroughput;
    /// In bytes a second.
    std::optional<double> allocationRate;

    GcStatistics statistics;
    /// Each distinct one.
    QStringList compactReasons;
    QStringList fixupReasons;

    /// The nearest rank: 0.99 gives p99.
    std::optional<Duration> pausePercentile(double share) const;
};

/// What a stall counts for in a range.
Duration stalledIn(const AllocationStall& stall, TimeRange range);

GcSummary summariseGc(std::span<const JvmScope> scopes);

} // namespace stallview::analysis
