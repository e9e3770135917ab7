#include "core/analysis/finding_text.h"
#include "core/analysis/jvm_finding_parts.h"
#include "core/analysis/pause_causes.h"
#include "core/analysis/quantile.h"
#include "core/analysis/why.h"
#include "core/analysis/why_text.h"
#include "core/model/text.h"

#include <map>

namespace stallview::analysis {
namespace {

/// Explaining is the costly part.
constexpr std::size_t mostStopsExplained = 200;
/// The JVM counts in steps of 10 ms.
constexpr Duration leastCountedCpuTime = 50ms;

Duration medianGcStop(const JvmScope& scope)
{
    std::vector<Duration> lengths;
    for (const JvmStop& stop : eventsOverlapping(scope.jvm->stops, scope.range)) {
        if (stop.pauseCount > 0)
            lengths.push_back(stop.range.length());
    }
    return lengths.empty() ? 0ns : lengthAtQuantile(0.5, lengths);
}

/// The JVM's own threads spent more time in the kernel than in the collector, as they do on page faults or swap.
const GcCpuTimes* highSystemTime(const StopCause& stop)
{
    const GcPause* const pause = stop.jvm->longestPauseIn(*stop.stop);
    const bool isHigh = pause && pause->cpuTimes && pause->cpuTimes->system >= leastCountedCpuTime &&
                        pause->cpuTimes->system > pause->cpuTimes->user;
    return isHigh ? &*pause->cpuTimes : nullptr;
}

bool isRecordersOwn(const StopCause& stop)
{
    return stop.stop->pauseCount == 0 && stop.stop->operation.startsWith(u"JFR");
}

/// Time that the stop need not have taken. Zero if it does not stand out.
Duration lostIn(const StopCause& stop, Duration usual, Duration leastTold)
{
    constexpr int timesUsual = 10;
    const Duration length = stop.stop->range.length();
    if (stop.isHeldUp()) {
        const auto held = std::chrono::duration_cast<Duration>(length * stop.share(stop.cause));
        return held >= leastTold / 2 ? held : 0ns;
    }
    // Full collections have a finding of their own, with what set them off.
    const GcPause* const pause = stop.jvm->longestPauseIn(*stop.stop);
    const Collection* const collection = pause ? stop.jvm->collectionOf(*pause) : nullptr;
    if (highSystemTime(stop))
        return length >= leastTold ? length : 0ns;
    if (collection && collection->isFull())
        return 0ns;
    return length >= leastTold && length >= timesUsual * usual ? length - usual : 0ns;
}

QString whatHeld(const Trace& trace, const StopCause& stop, const Explanation& why)
{
    const QString share = formatShare(stop.share(stop.cause));
    if (stop.cause == Spent::Safepoint) {
        const QString late = why.culprit().name;
        return share + " of it passed in reaching the safepoint" + (late.isEmpty() ? "" : ", waiting for " + late);
    }
    if (stop.cause == Spent::Stacked)
        return "GC threads queued behind each other on one CPU for " + share + " of it, while others were idle";
    if (stop.isHeldUp())
        return "its threads " + blamingPhrase(trace, why.chain);
    if (const GcCpuTimes* times = highSystemTime(stop))
        return "the JVM reports Sys=" + formatDuration(times->system) + " against User=" + formatDuration(times->user);
    if (stop.cause == Spent::Work)
        return "the time went on its own work";
    const GcPause* const pause = stop.jvm->longestPauseIn(*stop.stop);
    if (!pause || !pause->cpuTimes || pause->cpuTimes->real < leastCountedCpuTime)
        return "the recording does not show why";
    const Duration onCpus = pause->cpuTimes->user + pause->cpuTimes->system;
    return onCpus * 2 < pause->cpuTimes->real ? "its threads ran for only " + formatDuration(onCpus) +
                                                    ", and the recording does not show what they waited for"
                                              : "its threads ran for " + formatDuration(onCpus) + " in all";
}

QString adviceOnStop(const StopCause& stop, const Explanation& why)
{
    if (isRecordersOwn(stop))
        return "The flight recording itself asked for this stop. Record periodic events less often.";
    if (stop.cause == Spent::Safepoint)
        return "Find the late thread's long loop with -XX:+SafepointTimeout, and try -XX:+UseCountedLoopSafepoints.";
    if (stop.cause == Spent::Stacked)
        return "Check the JVM's CPU affinity, and use no more -XX:ParallelGCThreads than it has CPUs.";
    if (!stop.isHeldUp() && highSystemTime(stop))
        return "Look for swap and transparent huge pages, and try -XX:+AlwaysPreTouch.";
    return stop.cause == Spent::Work ? "Look at its phases in the Pauses panel." : why.advice;
}

/// The group comes with its longest stop first.
Finding findingOfStops(const Trace& trace, const std::vector<StopCause>& group, Duration lost, bool hasMore)
{
    const StopCause& worst = group.front();
    Finding finding{.victim = worst.jvm->name, .worst = explain(trace, worst), .lost = lost};
    // Without a kernel trace the stop itself is all that is known.
    if (finding.worst.cause() == Cause::Unknown || worst.cause == Spent::Work) {
        finding.worst.chain = {{.range = finding.worst.range,
                                .time = finding.worst.range.length(),
                                .cause = Cause::Gc,
                                .culprit = {finding.worst.subject}}};
    }
    for (const StopCause& stop : group)
        finding.cases.push_back(stop.stop->range);
    std::ranges::sort(finding.cases, {}, &TimeRange::begin);
    finding.sentence = worst.jvm->name + " stood still " + (hasMore ? "at least " : "") +
                       howOftenAndLong(group.size(), worst.stop->range.length()) + ", in " + finding.worst.subject +
                       (isRecordersOwn(worst) ? " (the recording's own)" : "") + ": " +
                       whatHeld(trace, worst, finding.worst) + '.' +
                       (worst.isHeldUp() ? QString() : remarkOnPhases(*worst.jvm, *worst.stop));
    finding.advice = adviceOnStop(worst, finding.worst);
    return finding;
}

} // namespace

std::vector<Finding> slowStopFindings(const Trace& trace, std::span<const JvmScope> scopes, TimeRange range,
                                      const std::stop_token& stop)
{
    std::map<const Jvm*, std::pair<Duration, Duration>> usualAndLeast;
    for (const JvmScope& scope : scopes)
        usualAndLeast[scope.jvm] = {medianGcStop(scope), leastJvmDelay(scope.range)};

    struct Group {
        std::vector<StopCause> stops;
        Duration lost{};
    };
    std::map<std::tuple<QString, Spent, QString, bool>, Group> groups;
    const std::vector<StopCause> longest = RankedStops(trace, range).causes(0, mostStopsExplained, stop);
    bool hasMore = false;
    for (const StopCause& one : longest) {
        const auto limits = usualAndLeast.find(one.jvm);
        const Duration lost =
            limits == usualAndLeast.end() ? 0ns : lostIn(one, limits->second.first, limits->second.second);
        hasMore = longest.size() == mostStopsExplained && lost > 0ns;
        if (lost == 0ns)
            continue;
        const ThreadId culprit = one.cause == Spent::Contention ? one.culpritThread() : ThreadId::Unknown;
        const QString name = isThread(culprit) ? trace.thread(culprit).name
                             : one.isHeldUp()  ? QString()
                                               : one.jvm->stopName(*one.stop);
        Group& group = groups[{one.jvm->name, one.cause, name, !one.isHeldUp() && highSystemTime(one)}];
        group.stops.push_back(one);
        group.lost += lost;
    }

    std::vector<Finding> findings;
    findings.reserve(groups.size());
    for (const auto& [key, group] : groups)
        findings.push_back(findingOfStops(trace, group.stops, group.lost, hasMore));
    return findings;
}

} // namespace stallview::analysis
