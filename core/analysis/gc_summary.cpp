#include "core/analysis/gc_summary.h"

#include "core/analysis/heap_allocation.h"
#include "core/analysis/quantile.h"

#include <map>

namespace stallview::analysis {
namespace {

void addKnownTime(std::optional<Duration>& total, std::optional<Duration> part)
{
    if (part)
        total = saturatedSum(total.value_or(0ns), *part);
}

void noteGcReason(QStringList& reasons, const Jvm& jvm, JvmTextId reason)
{
    constexpr qsizetype mostReasons = 16;
    if (reason != JvmTextId::None && reasons.size() < mostReasons && !reasons.contains(jvm.text(reason)))
        reasons.append(jvm.text(reason));
}

using CollectionGroups = std::map<std::pair<QString, QString>, CollectionGroup>;

/// How long one JVM's collector paused it.
struct PauseTime {
    std::optional<Duration> total;
    std::optional<Duration> longest;
    bool hasEveryPause = false;
};

PauseTime pauseTimeOf(const JvmScope& scope)
{
    const Jvm& jvm = *scope.jvm;
    if (jvm.recorded.pauses)
        return {jvm.covered.pauses.within(scope.range), 0ns, true};
    PauseTime own;
    bool collects = false;
    scope.forEach(jvm.collections, [&](const Collection& collection) {
        collects = true;
        addKnownTime(own.total, collection.pauseTotal);
        own.longest = std::max(own.longest, collection.longestPause.get());
    });
    // Where there was no collection, there was no pause.
    return jvm.recorded.collections && !collects ? PauseTime{0ns, 0ns, true} : own;
}

void addCollections(GcSummary& summary, CollectionGroups& groups, const JvmScope& scope)
{
    const Jvm& jvm = *scope.jvm;
    summary.collectionsRecorded |= jvm.recorded.collections;
    std::int64_t failures = 0;
    GcStatistics statistics;
    scope.forEach(jvm.collections, [&](const Collection& collection) {
        ++summary.collections;
        summary.globalCollections += collection.isGlobal ? 1 : 0;
        CollectionGroup& group = groups[{collection.kind, collection.cause}];
        ++group.count;
        addKnownTime(group.pauseTotal, collection.pauseTotal);
        group.longestPause = std::max(group.longestPause, collection.longestPause.get());
        statistics.add(collection.statistics);
        noteGcReason(summary.compactReasons, jvm, collection.compactReason);
        noteGcReason(summary.fixupReasons, jvm, collection.fixupReason);
        failures += collection.evacuationFailed ? 1 : 0;
    });
    if (jvm.recorded.evacuationFailures)
        summary.evacuationFailures = summary.evacuationFailures.value_or(0) + failures;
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

void addPausesAndStops(GcSummary& summary, std::vector<Duration>& stopLengths, const JvmScope& scope,
                       const PauseTime& paused)
{
    const Jvm& jvm = *scope.jvm;
    addKnownTime(summary.pauseTotal, paused.total);
    summary.longestPause = std::max(summary.longestPause, paused.longest);
    for (const GcPause& pause : eventsOverlapping(jvm.pauses, scope.range))
        summary.pauseLengths.push_back(pause.range.clippedTo(scope.range).length());

    std::optional<Duration> longestStop = paused.longest;
    for (const JvmStop& stop : eventsOverlapping(jvm.stops, scope.range)) {
        const Duration length = stop.range.clippedTo(scope.range).length();
        stopLengths.push_back(length);
        longestStop = std::max(longestStop, std::optional(length));
        if (stop.isSafepoint) {
            ++summary.safepoints;
            summary.safepointTotal += length;
            summary.longestTimeToSafepoint = std::max(summary.longestTimeToSafepoint, stop.timeToSafepoint);
        }
    }
    summary.longestStop = std::max(summary.longestStop, longestStop);
    if (longestStop)
        addKnownTime(summary.stopTotal, std::max(jvm.covered.stops.within(scope.range), paused.total.value_or(0ns)));
}

void addStalls(GcSummary& summary, const JvmScope& scope)
{
    if (!scope.jvm->recorded.allocationStalls) {
        summary.lacksStalls |= scope.jvm->copiesConcurrently();
        return;
    }
    StallTotals allocation = summary.allocationStalls.value_or(StallTotals());
    scope.forEach(scope.jvm->allocationStalls, [&](const AllocationStall& stall) {
        StallTotals& totals = stall.kind == AllocationStall::Kind::Relocation ? summary.relocationStalls : allocation;
        const Duration length = stalledIn(stall, scope.range);
        ++totals.count;
        totals.total = saturatedSum(totals.total, length);
        totals.longest = std::max(totals.longest, length);
        summary.hasPacing |= stall.kind == AllocationStall::Kind::Pacing;
    });
    summary.allocationStalls = allocation;
}

/// The time in which a stall held at least one thread while the JVM was not stopped. For pacing it is the least that
/// it can have been: the threads' delays are taken to coincide with each other and with the stops.
Duration stalledOutsideStops(const JvmScope& scope)
{
    const Jvm& jvm = *scope.jvm;
    Duration stalled{};
    for (const TimeRange range : jvm.covered.allocationStalls.ranges()) {
        if (const TimeRange inside = range.clippedTo(scope.range); !inside.empty())
            stalled += inside.length() - jvm.covered.stops.within(inside);
    }
    // The lines of one report, which cover the same period, have stamps a little apart.
    TimeRange period;
    Duration most{};
    scope.forEach(jvm.allocationStalls, [&](const AllocationStall& stall) {
        if (stall.kind != AllocationStall::Kind::Pacing || stall.range.empty())
            return;
        if (stall.range.clippedTo(period).length() * 2 < stall.range.length()) {
            period = stall.range;
            most = 0ns;
        }
        const double inside = toSeconds(stall.range.clippedTo(scope.range).length()) / toSeconds(stall.range.length());
        const auto held =
            std::chrono::duration_cast<Duration>((stall.paced - jvm.covered.stops.within(stall.range)) * inside);
        stalled = saturatedSum(stalled, std::max(0ns, held - most));
        most = std::max(most, held);
    });
    return stalled;
}

/// The share of the JVMs' time that something leaves free.
class FreeShare {
public:
    void add(Duration taken, Duration observed)
    {
        m_taken = saturatedSum(m_taken, taken);
        m_observed = saturatedSum(m_observed, observed);
    }
    Duration observed() const { return m_observed; }
    std::optional<double> value() const
    {
        if (m_observed <= 1ns)
            return std::nullopt;
        return std::max(0.0, 1 - toSeconds(m_taken) / toSeconds(m_observed));
    }

private:
    Duration m_taken{};
    Duration m_observed{};
};

std::vector<CollectionGroup> sortedGroups(CollectionGroups groups)
{
    std::vector<CollectionGroup> sorted;
    for (auto& entry : groups) {
        entry.second.kind = entry.first.first;
        entry.second.cause = entry.first.second;
        sorted.push_back(std::move(entry.second));
    }
    std::ranges::stable_sort(sorted, std::greater(), &CollectionGroup::pauseTotal);
    return sorted;
}

} // namespace

std::optional<Duration> GcSummary::pausePercentile(double share) const
{
    if (pauseLengths.empty() || !pausesRecorded)
        return std::nullopt;
    return pauseLengths[positionOfQuantile(share, pauseLengths.size())];
}

Duration stalledIn(const AllocationStall& stall, TimeRange range)
{
    return stall.kind == AllocationStall::Kind::Pacing ? stall.paced : stall.range.clippedTo(range).length();
}

GcSummary summariseGc(std::span<const JvmScope> scopes)
{
    // Files say nothing about a time that they do not cover.
    std::vector<JvmScope> covering(scopes.begin(), scopes.end());
    std::erase_if(covering, [](const JvmScope& scope) { return !scope.holds(scope.jvm->extent); });

    GcSummary summary{.pausesRecorded = !covering.empty()};
    CollectionGroups groups;
    std::vector<Duration> stopLengths;
    FreeShare unpaused;
    FreeShare unhindered;
    Duration covered{};
    Duration allocating{};
    double allocated = 0;
    bool isTimed = true;
    bool lacksPauseTime = false;
    for (const JvmScope& scope : covering) {
        const Jvm& jvm = *scope.jvm;
        const PauseTime paused = pauseTimeOf(scope);
        addCollections(summary, groups, scope);
        addPausesAndStops(summary, stopLengths, scope, paused);
        addStalls(summary, scope);
        summary.pausesRecorded &= paused.hasEveryPause;
        summary.lostEvents |= jvm.recorded.isIncomplete;
        lacksPauseTime |= !paused.total;
        isTimed &= jvm.timeBase != JvmTimeBase::None;

        const Duration observed = jvm.extent.clippedTo(scope.range).length();
        covered = saturatedSum(covered, observed);
        if (paused.total) {
            unpaused.add(*paused.total, observed);
            const Duration stopped = std::max(*paused.total, jvm.covered.stops.within(scope.range));
            if (jvm.recorded.allocationStalls)
                unhindered.add(saturatedSum(stopped, stalledOutsideStops(scope)), observed);
        }
        // The mean over the JVMs, weighted by how long each was observed.
        if (const std::optional<double> rate = allocationRateOf(scope)) {
            allocated += *rate * toSeconds(observed);
            allocating = saturatedSum(allocating, observed);
        }
    }

    const auto anyLacks = [&](bool Jvm::Recorded::*events) {
        return std::ranges::any_of(covering, [&](const JvmScope& scope) { return !(scope.jvm->recorded.*events); });
    };
    summary.isIncomplete = summary.lostEvents || (summary.pauseTotal && lacksPauseTime) ||
                           (summary.collectionsRecorded && anyLacks(&Jvm::Recorded::collections)) ||
                           (summary.allocationStalls && anyLacks(&Jvm::Recorded::allocationStalls));
    summary.observed = summary.pauseTotal ? unpaused.observed() : covered;
    if (isTimed) {
        summary.throughput = unpaused.value();
        summary.applicationThroughput = unhindered.value();
        if (allocating > 0ns)
            summary.allocationRate = allocated / toSeconds(allocating);
    }
    std::sort(summary.pauseLengths.begin(), summary.pauseLengths.end());
    if (!summary.pauseLengths.empty())
        summary.longestPause = std::max(summary.longestPause, std::optional(summary.pauseLengths.back()));
    if (!stopLengths.empty())
        summary.stopP99 = lengthAtQuantile(0.99, stopLengths);
    summary.groups = sortedGroups(std::move(groups));
    return summary;
}

} // namespace stallview::analysis
