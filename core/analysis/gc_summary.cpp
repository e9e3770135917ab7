#include "core/analysis/gc_summary.h"

#include <cmath>
#include <map>

namespace stallview {
namespace {

void addKnownTime(std::optional<Duration>& total, std::optional<Duration> part)
{
    if (part)
        total = saturatedSum(total.value_or(0ns), *part);
}

void noteGcReason(QStringList& reasons, const QString& reason)
{
    constexpr qsizetype mostReasons = 16;
    if (!reason.isEmpty() && reasons.size() < mostReasons && !reasons.contains(reason))
        reasons.append(reason);
}

using CollectionGroups = std::map<std::pair<QString, QString>, CollectionGroup>;

void addCollections(GcSummary& summary, CollectionGroups& groups, const JvmScope& scope)
{
    const Jvm& jvm = *scope.jvm;
    GcStatistics statistics;
    scope.forEach(jvm.collections, [&](const Collection& collection) {
        ++summary.collections;
        summary.globalCollections += collection.isGlobal ? 1 : 0;
        CollectionGroup& group = groups[{collection.kind, collection.cause}];
        ++group.count;
        addKnownTime(group.pauseTotal, collection.pauseTotal);
        group.longestPause = std::max(group.longestPause, collection.longestPause);
        statistics.add(collection.statistics);
        noteGcReason(summary.compactReasons, collection.compactReason);
        noteGcReason(summary.fixupReasons, collection.fixupReason);
        if (!jvm.recorded.pauses) {
            summary.pausesRecorded = false;
            addKnownTime(summary.pauseTotal, collection.pauseTotal);
            summary.longestPause = std::max(summary.longestPause, collection.longestPause);
        }
    });
    // The events count every class, also those that no collection claims.
    GcStatistics exact;
    if (jvm.recorded.classUnloads) {
        const auto first = std::lower_bound(jvm.classUnloads.begin(), jvm.classUnloads.end(), scope.range.begin);
        exact.add(GcStatistic::ClassesUnloaded,
                  std::lower_bound(first, jvm.classUnloads.end(), scope.range.end) - first);
    }
    exact.fillFrom(statistics);
    summary.statistics.add(exact);
}

void addPausesAndStops(GcSummary& summary, const JvmScope& scope)
{
    const Jvm& jvm = *scope.jvm;
    for (const GcPause& pause : eventsOverlapping(jvm.pauses, scope.range))
        summary.pauseLengths.push_back(pause.range.clippedTo(scope.range).length());
    if (jvm.recorded.pauses)
        addKnownTime(summary.pauseTotal, jvm.covered.pauses.within(scope.range));
    for (const JvmStop& stop : eventsOverlapping(jvm.stops, scope.range)) {
        if (stop.isSafepoint) {
            ++summary.safepoints;
            summary.safepointTotal += stop.range.clippedTo(scope.range).length();
            summary.longestTimeToSafepoint = std::max(summary.longestTimeToSafepoint, stop.timeToSafepoint);
            if (stop.pauseCount > 0)
                summary.longestGcStop =
                    std::max(summary.longestGcStop, std::optional(stop.range.clippedTo(scope.range).length()));
        }
    }
}

std::optional<double> allocationRateOf(const JvmScope& scope)
{
    double bytes = 0;
    Duration time{};
    const HeapSample* earlier = nullptr;
    for (const HeapSample& sample : scope.jvm->heap) {
        if (sample.when == HeapSample::When::Periodic)
            continue;
        if (earlier && sample.when == HeapSample::When::BeforeGc && sample.used >= earlier->used) {
            const TimeRange between{earlier->time, sample.time};
            if (const Duration inside = between.clippedTo(scope.range).length(); inside > 0ns) {
                bytes +=
                    static_cast<double>(sample.used - earlier->used) * toSeconds(inside) / toSeconds(between.length());
                time += inside;
            }
        }
        earlier = &sample;
    }
    return time > 0ns ? std::optional(bytes / toSeconds(time)) : std::nullopt;
}

} // namespace

std::optional<Duration> GcSummary::pausePercentile(double share) const
{
    if (pauseLengths.empty() || !pausesRecorded)
        return std::nullopt;
    const auto rank = static_cast<std::size_t>(std::ceil(share * static_cast<double>(pauseLengths.size())));
    return pauseLengths[std::clamp<std::size_t>(rank, 1, pauseLengths.size()) - 1];
}

GcSummary summariseGc(std::span<const JvmScope> scopes)
{
    GcSummary summary;
    CollectionGroups groups;
    std::optional<Duration> observed;
    bool isTimed = true;
    for (const JvmScope& scope : scopes) {
        addCollections(summary, groups, scope);
        addPausesAndStops(summary, scope);
        addKnownTime(observed, scope.jvm->span.clippedTo(scope.range).length());
        isTimed &= scope.jvm->timeBase != JvmTimeBase::None;
        if (const std::optional<double> rate = allocationRateOf(scope); rate && isTimed) {
            // The mean over the JVMs, weighted by how long each was observed.
            const double seconds = toSeconds(scope.jvm->span.clippedTo(scope.range).length());
            summary.allocationRate = summary.allocationRate.value_or(0) + *rate * seconds;
        }
    }
    summary.observed = observed.value_or(0ns);
    if (summary.allocationRate)
        summary.allocationRate = *summary.allocationRate / toSeconds(summary.observed);

    std::sort(summary.pauseLengths.begin(), summary.pauseLengths.end());
    if (!summary.pauseLengths.empty())
        summary.longestPause = std::max(summary.longestPause, std::optional(summary.pauseLengths.back()));
    if (summary.collections == 0 && !summary.pauseTotal)
        summary.pauseTotal = 0ns;
    if (summary.pauseTotal == 0ns)
        summary.longestPause = 0ns;
    if (summary.pauseTotal && isTimed && summary.observed > 1ns)
        summary.throughput = std::max(0.0, 1 - toSeconds(*summary.pauseTotal) / toSeconds(summary.observed));

    for (auto& entry : groups) {
        entry.second.kind = entry.first.first;
        entry.second.cause = entry.first.second;
        summary.groups.push_back(std::move(entry.second));
    }
    std::stable_sort(
        summary.groups.begin(), summary.groups.end(),
        [](const CollectionGroup& left, const CollectionGroup& right) { return left.pauseTotal > right.pauseTotal; });
    return summary;
}

} // namespace stallview
