#include "core/analysis/jvm_findings.h"

#include "core/analysis/deoptimization_sites.h"
#include "core/analysis/finding_text.h"
#include "core/analysis/gc_summary.h"
#include "core/analysis/jvm_finding_parts.h"
#include "core/analysis/live_set.h"
#include "core/analysis/worst_minute.h"
#include "core/model/text.h"

#include <map>
#include <set>

namespace stallview::analysis {
namespace {

Duration pauseOf(const Collection* collection)
{
    return collection->pauseTotal.value_or(0ns);
}

/// Nothing if their pauses are too short to tell of.
std::optional<Finding> findingOfCollections(const JvmScope& scope, const std::vector<const Collection*>& collections,
                                            const QString& what, const QString& advice)
{
    Duration paused{};
    for (const Collection* collection : collections)
        paused = saturatedSum(paused, pauseOf(collection));
    if (collections.empty() || paused < leastJvmDelay(scope.range))
        return std::nullopt;
    const Collection* const worst = std::ranges::max(collections, {}, pauseOf);
    Finding finding =
        findingOfJvm(*scope.jvm, worst->range, Cause::Gc, worst->kind,
                     "stood still " + howOftenAndLong(collections.size(), pauseOf(worst)) + ", " + what + '.', advice);
    finding.cases.clear();
    for (const Collection* collection : collections)
        finding.cases.push_back(collection->range);
    finding.lost = paused;
    return finding;
}

QString adviceOnFullCollections(const QString& cause)
{
    if (cause.startsWith(u"System") || cause == u"explicit")
        return "Find the caller of System.gc(), or use -XX:+ExplicitGCInvokesConcurrent.";
    if (cause.startsWith(u"Metadata"))
        return "Raise -XX:MetaspaceSize, and look for class loaders that leak.";
    if (cause.startsWith(u"Heap Inspection") || cause.startsWith(u"Heap Dump") || cause.startsWith(u"Diagnostic"))
        return "A tool such as jmap or jcmd asked for it. Keep those away from a JVM under load.";
    return "Give the JVM a larger heap, or have the program keep less.";
}

void addCollectionFindings(const JvmScope& scope, std::vector<Finding>& findings)
{
    std::map<QString, std::vector<const Collection*>> fullByCause;
    std::vector<const Collection*> failed;
    scope.forEach(scope.jvm->collections, [&](const Collection& collection) {
        if (collection.isFull())
            fullByCause[collection.cause].push_back(&collection);
        else if (collection.evacuationFailed)
            failed.push_back(&collection);
    });
    const auto keep = [&](std::optional<Finding> finding) {
        if (finding)
            findings.push_back(std::move(*finding));
    };
    for (const auto& [cause, full] : fullByCause) {
        const QString what = full.size() > 1 ? "in full collections" : "in a full collection";
        keep(findingOfCollections(scope, full, cause.isEmpty() ? what : what + " caused by " + cause,
                                  adviceOnFullCollections(cause)));
    }
    keep(findingOfCollections(scope, failed,
                              "with an evacuation failure: no room was left for the objects to be copied",
                              "Give the JVM a larger heap or, with G1, raise -XX:G1ReservePercent."));
}

void addStallFindings(const JvmScope& scope, std::vector<Finding>& findings)
{
    const Jvm& jvm = *scope.jvm;
    std::map<bool, std::vector<const AllocationStall*>> byPacing;
    scope.forEach(jvm.allocationStalls, [&](const AllocationStall& stall) {
        if (stall.kind != AllocationStall::Kind::Relocation)
            byPacing[stall.kind == AllocationStall::Kind::Pacing].push_back(&stall);
    });
    for (const auto& [isPacing, stalls] : byPacing) {
        Duration total{};
        std::set<JvmThreadId> threads;
        std::vector<TimeRange> cases;
        for (const AllocationStall* stall : stalls) {
            total = saturatedSum(total, stalledIn(*stall, scope.range));
            threads.insert(stall->thread);
            cases.push_back(stall->range);
        }
        if (total < leastJvmDelay(scope.range))
            continue;
        const AllocationStall* const worst = std::ranges::max(stalls, {}, &AllocationStall::length);
        const QString collector = jvm.collectorName().isEmpty() ? "the collector" : jvm.collectorName();
        const QString how = isPacing ? "had its threads slowed down by pacing"
                                     : "had " + counted(stalls.size(), "allocation stall") + ", of up to " +
                                           formatDuration(worst->length());
        Finding& finding = findings.emplace_back(
            findingOfJvm(jvm, worst->range, Cause::Gc, collector,
                         how + ", for " + formatDuration(total) + " in all over " + counted(threads.size(), "thread") +
                             ": " + collector + " could not free memory as fast as they allocated it.",
                         "Give the JVM a larger heap or more -XX:ConcGCThreads, or allocate less."));
        finding.worst.thread = finding.worst.chain.front().thread = jvm.kernelThread(worst->thread);
        finding.cases = std::move(cases);
        // Threads that stall together stall once.
        finding.lost = isPacing ? total / std::ssize(threads) : jvm.covered.allocationStalls.within(scope.range);
    }
}

void addWorstMinute(const JvmScope& scope, std::vector<Finding>& findings)
{
    constexpr Duration mostStopped = 6s;
    const Jvm& jvm = *scope.jvm;
    const std::optional<WorstMinute> worst = worstMinuteOf(scope);
    // A minute that is bad for one long stop is told with that stop.
    const auto isMostOfIt = [&](const JvmStop& stop) { return stop.range.length() * 2 > worst->stopped; };
    if (!worst || worst->stopped < mostStopped ||
        std::ranges::any_of(eventsOverlapping(jvm.stops, worst->range), isMostOfIt))
        return;
    Finding& finding = findings.emplace_back(
        findingOfJvm(jvm, worst->range, Cause::Gc, jvm.collectorName(), worst->phrase,
                     "Select that minute, and compare its allocation rate and its heap with the rest."));
    finding.lost = finding.worst.chain.front().time = finding.worst.timeByCause[indexOf(Cause::Gc)] = worst->stopped;
    finding.worst.timeByCause[indexOf(Cause::Unknown)] = worst->range.length() - worst->stopped;
}

// The rest cost no time that the recording shows, so they rank last.

void addGrowingLiveSet(const JvmScope& scope, std::vector<Finding>& findings)
{
    const LiveSet live = liveSetOf(scope);
    if (live.trend != LiveSet::Trend::Growing)
        return;
    const Collection& first = *live.points.front();
    const Collection& last = *live.points.back();
    const std::int64_t from = first.usedAfter.value_or(0);
    const std::int64_t to = last.usedAfter.value_or(0);
    // A sure trend can still be a trifle.
    if (to - from < from / 4 || to - from < last.committed.value_or(0) / 20)
        return;
    findings.push_back(
        findingOfJvm(*scope.jvm, last.range, Cause::Gc, "the live set",
                     "keeps more and more: the heap after collecting grew from " + formatBytes(from) + " to " +
                         formatBytes(to) + " in " + formatDuration(last.range.end - first.range.end) + ", over " +
                         counted(live.points.size(), "collection") + '.',
                     "Unless it is still warming up, look for a leak: compare two class histograms or heap dumps."));
    findings.back().trend = {first.range.begin, last.range.end};
}

void addCompilerFindings(const JvmScope& scope, std::vector<Finding>& findings)
{
    // HotSpot gives up on a site after a few traps, so many more mean a loop.
    constexpr std::int64_t leastDeoptimizations = 50;
    const Jvm& jvm = *scope.jvm;
    const std::vector<DeoptimizationSite> sites = deoptimizationSites(scope, MethodFilter(jvm, {}));
    if (!sites.empty() && sites.front().count >= leastDeoptimizations) {
        const DeoptimizationSite& site = sites.front();
        const QString place = shortMethodName(jvm.text(site.first->method)) +
                              (site.first->line ? ", line " + QString::number(*site.first->line) : "");
        findings.push_back(findingOfJvm(
            jvm, {site.first->time, site.last->time + 1ns}, Cause::Unknown, place,
            "left compiled code " + timesText(site.count) + " at " + place +
                (site.reasons.empty() ? "" : ", mostly for " + jvm.text(site.reasons.front().text)) + '.',
            "Look at that site's history in the Compiler panel. The recording does not show what it cost."));
    }
    const auto first = std::ranges::lower_bound(jvm.codeCacheFull, scope.range.begin);
    if (first != jvm.codeCacheFull.end() && *first < scope.range.end) {
        findings.push_back(findingOfJvm(jvm, {*first, *first + 1ns}, Cause::Unknown, "the code cache",
                                        "filled its code cache, so that methods were left uncompiled.",
                                        "Raise -XX:ReservedCodeCacheSize."));
    }
}

} // namespace

Finding findingOfJvm(const Jvm& jvm, TimeRange worst, Cause cause, const QString& culprit, const QString& sentence,
                     const QString& advice)
{
    Explanation why{.range = worst, .subject = jvm.name, .sentence = jvm.name + ' ' + sentence, .advice = advice};
    why.timeByCause[indexOf(cause)] = worst.length();
    why.chain = {{.range = worst, .time = worst.length(), .cause = cause, .culprit = {culprit}}};
    return {.victim = jvm.name, .worst = why, .cases = {worst}, .sentence = why.sentence, .advice = advice};
}

std::vector<Finding> jvmFindings(const Trace& trace, TimeRange range, const std::stop_token& stop)
{
    const std::vector<JvmScope> scopes = jvmScopes(trace, range);
    std::vector<Finding> findings = slowStopFindings(trace, scopes, range, stop);
    for (const JvmScope& scope : scopes) {
        for (const auto add :
             {addCollectionFindings, addStallFindings, addWorstMinute, addGrowingLiveSet, addCompilerFindings}) {
            if (!stop.stop_requested())
                add(scope, findings);
        }
    }
    return findings;
}

QStringList jvmBlindSpots(const Trace& trace)
{
    QStringList spots;
    for (const std::shared_ptr<const Jvm>& jvm : trace.jvms) {
        if (!jvm->recorded.pauses)
            spots << "The pauses of " + jvm->name + " were not recorded. Add -Xlog:gc*,safepoint.";
        else if (jvm->recorded.isIncomplete)
            spots << "The files of " + jvm->name + " have lost some events, and a stop among them is not seen.";
    }
    return spots;
}

} // namespace stallview::analysis
