#include "core/analysis/gc_summary.h"
#include "core/analysis/limits.h"
#include "core/analysis/pause_causes.h"
#include "core/analysis/stop_coverage.h"
#include "core/analysis/why.h"
#include "core/model/pause_details.h"
#include "core/model/text.h"

namespace stallview::analysis {
namespace {

LimitResult::Outcome outcomeOf(bool isPast)
{
    return isPast ? LimitResult::Outcome::Past : LimitResult::Outcome::Within;
}

/// Whole, even where the range cuts it. Null if there is none.
template <class Event>
const Event* longestReachingInto(const std::vector<Event>& events, TimeRange range)
{
    const std::span<const Event> all = eventsOverlapping(events, range);
    return all.empty() ? nullptr
                       : &*std::ranges::max_element(all, {}, [](const Event& one) { return one.range.length(); });
}

void blameStopAround(LimitResult& result, const Trace& trace, const Jvm& jvm, TimeRange range)
{
    for (const StopCause& stop : stopCauses(trace, range)) {
        if (stop.jvm != &jvm)
            continue;
        result.blame(explain(trace, stop));
        const GcPause* const pause = jvm.longestPauseIn(*stop.stop);
        const PauseCollection collection = pause ? collectionAround(jvm, *pause) : PauseCollection();
        if (!collection.cause.isEmpty() && !collection.isPartOfCycle)
            result.reasons << "The collection's cause was " + collection.cause + '.';
        return;
    }
}

QStringList doubtsOnStops(const JvmScope& scope, bool isExact, Duration room = 0ns)
{
    const std::optional<Duration> unseen = unseenPartOfStops(scope);
    if (!unseen) {
        return {"The files lack safepoints, so only GC pauses are known and not whole stops. Add \"safepoint\" to "
                "-Xlog, or use --max-pause or --min-gc-throughput."};
    }
    if (*unseen <= (isExact ? 0ns : room))
        return {};
    return {"The flight recording's thresholds hide up to " + formatDuration(*unseen) +
            " of a stop. Set those of jdk.SafepointBegin and jdk.ExecuteVMOperation to 0."};
}

QStringList doubtsOnStalls(const Jvm& jvm)
{
    return jvm.recorded.allocationStalls ? QStringList() : QStringList("The files do not record allocation stalls.");
}

LimitResult checkLongestStop(const Trace& trace, const JvmScope& scope, const GcSummary& summary, const Limit& limit)
{
    const Jvm& jvm = *scope.jvm;
    const bool isOfStops = limit.kind == Limit::Kind::Stop;
    const JvmStop* const stop = longestReachingInto(jvm.stops, scope.range);
    const GcPause* const pause = longestReachingInto(jvm.pauses, scope.range);
    const TimeRange worst = isOfStops && stop ? stop->range : pause ? pause->range : TimeRange();
    // Without its pauses, a collection may still state its longest.
    const Duration longest = std::max(worst.length(), summary.longestPause.value_or(0ns));
    const QString what = isOfStops ? "stop" : "GC pause";
    if (longest == 0ns && !(isOfStops ? unseenPartOfStops(scope).has_value() : summary.longestPause.has_value()))
        return {.sentence = "The files record no " + what + "s."};

    LimitResult result{outcomeOf(longest > limit.length), longest};
    result.sentence = longest > 0ns ? "The longest " + what + " is " + formatDuration(longest) + '.'
                                    : "No " + what + " was recorded.";
    if (worst.length() > limit.length)
        blameStopAround(result, trace, jvm, worst);
    if (isOfStops)
        result.doubt(doubtsOnStops(scope, false, limit.length - longest));
    else if (!summary.pausesRecorded)
        result.doubt({"The files do not record every pause."});
    return result;
}

LimitResult checkStalls(const JvmScope& scope, const Limit& limit)
{
    const Jvm& jvm = *scope.jvm;
    if (!jvm.recorded.allocationStalls)
        return {.sentence = doubtsOnStalls(jvm).front()};
    const AllocationStall* longest = nullptr;
    std::int64_t count = 0;
    scope.forEach(jvm.allocationStalls, [&](const AllocationStall& stall) {
        if (stall.kind == AllocationStall::Kind::Relocation)
            return;
        ++count;
        longest = !longest || stall.length() > longest->length() ? &stall : longest;
    });
    LimitResult result;
    if (limit.kind == Limit::Kind::AllocationStall)
        result.length = longest ? longest->length() : 0ns;
    else
        result.amount = static_cast<double>(count);
    result.outcome = outcomeOf(result.length > limit.length || result.amount > limit.amount);
    result.sentence = !longest ? QString("There is no allocation stall.")
                               : "The longest of " + counted(count, "allocation stall") + " is " +
                                     formatDuration(longest->length()) + '.';
    if (longest && result.outcome == LimitResult::Outcome::Past) {
        const JvmThread* const thread = jvm.thread(longest->thread);
        const QString name = thread && !thread->name.isEmpty() ? thread->name : "A thread";
        const bool isPacing = longest->kind == AllocationStall::Kind::Pacing;
        result.reasons << name + (isPacing ? " was paced for " : " waited ") + formatDuration(longest->length()) +
                              (isPacing ? " in all during one cycle, because " : " for memory, because ") +
                              jvm.collectorName() + " did not free it as fast as the program allocated.";
        result.cause = Cause::Gc;
        result.range = longest->range;
        result.thread = jvm.kernelThread(longest->thread);
    }
    return result;
}

LimitResult checkThroughput(const Trace& trace, const JvmScope& scope, const GcSummary& summary, const Limit& limit)
{
    const bool isOfAll = limit.kind == Limit::Kind::Throughput;
    // Where stalls are unknown, the pauses alone may already be too much.
    const std::optional<double> share =
        isOfAll && summary.applicationThroughput ? summary.applicationThroughput : summary.throughput;
    if (!share)
        return {.sentence = "The files lack the pauses or the timestamps for a throughput."};
    LimitResult result{outcomeOf(*share < limit.amount), {}, share};
    result.sentence = (isOfAll ? "The application ran unhindered for " : "The JVM was outside GC pauses for ") +
                      formatShare(*share) + " of " + formatDuration(summary.observed) + '.';
    if (*share < limit.amount) {
        QString costs = "GC pauses took " + formatDuration(summary.pauseTotal.value_or(0ns));
        if (!summary.groups.empty() && summary.groups.front().pauseTotal) {
            const CollectionGroup& most = summary.groups.front();
            costs += ", " + formatDuration(*most.pauseTotal) + " of it in " +
                     counted(most.count, most.kind + " collection") +
                     (most.cause.isEmpty() ? QString() : " for " + most.cause);
        }
        if (isOfAll && summary.stopTotal)
            costs += "; all stops together " + formatDuration(*summary.stopTotal);
        if (isOfAll && summary.allocationStalls && summary.allocationStalls->count > 0)
            costs += "; allocation stalls " + formatDuration(summary.allocationStalls->total) + " over all threads";
        result.reasons << costs + '.';
        const JvmStop* const stop = longestReachingInto(scope.jvm->stops, scope.range);
        const double stopped = toSeconds(summary.stopTotal.value_or(0ns)) / toSeconds(summary.observed);
        if (stop && 2 * stopped >= 1 - *share) {
            blameStopAround(result, trace, *scope.jvm, stop->range);
        } else if (isOfAll) {
            const LimitResult stall = checkStalls(scope, {Limit::Kind::AllocationStall});
            result.reasons << stall.reasons;
            std::tie(result.cause, result.range, result.thread) = std::tie(stall.cause, stall.range, stall.thread);
        }
    }
    if (isOfAll)
        result.doubt(doubtsOnStops(scope, true) + doubtsOnStalls(*scope.jvm));
    return result;
}

LimitResult checkOneJvm(const Trace& trace, const JvmScope& scope, const Limit& limit)
{
    using enum Limit::Kind;
    const GcSummary summary = summariseGc(std::span(&scope, 1));
    LimitResult result = limit.kind == Stop || limit.kind == Pause ? checkLongestStop(trace, scope, summary, limit)
                         : limit.kind == Throughput || limit.kind == GcThroughput
                             ? checkThroughput(trace, scope, summary, limit)
                             : checkStalls(scope, limit);
    if (summary.isIncomplete)
        result.doubt({"The JVM's files lack some of its events."});
    if (scope.jvm->endsInPause && scope.range.end >= scope.jvm->extent.end)
        result.doubt({"The log ends inside a pause, whose length is unknown."});
    return result;
}

} // namespace

LimitResult checkJvmLimit(const Trace& trace, TimeRange range, const Limit& limit)
{
    const auto badness = [&](const LimitResult& result) {
        const bool isShare = limit.kind == Limit::Kind::Throughput || limit.kind == Limit::Kind::GcThroughput;
        return std::tuple(result.outcome, result.length, result.amount.value_or(0) * (isShare ? -1 : 1));
    };
    std::optional<LimitResult> worst;
    // Each on its own, also those that do not fit the kernel trace: a good JVM must not make up for a bad one.
    for (const std::shared_ptr<const Jvm>& jvm : trace.jvms) {
        const JvmScope scope{jvm.get(), jvm->scope(range)};
        if (!scope.holds(jvm->extent))
            continue;
        LimitResult result = checkOneJvm(trace, scope, limit);
        if (trace.jvms.size() > 1)
            result.sentence.prepend(jvm->name + ": ");
        if (!worst || badness(result) > badness(*worst))
            worst = std::move(result);
    }
    return worst.value_or(LimitResult{.sentence = trace.jvms.empty() ? "There is no flight recording or GC log here."
                                                                     : "No JVM's files cover the range."});
}

} // namespace stallview::analysis
