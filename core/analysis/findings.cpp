#include "core/analysis/findings.h"

#include "core/analysis/finding_text.h"
#include "core/analysis/in_parallel.h"
#include "core/analysis/jvm_findings.h"
#include "core/analysis/kernel_facts.h"
#include "core/analysis/overloads.h"
#include "core/analysis/priority.h"
#include "core/analysis/slow_rounds.h"
#include "core/analysis/slow_spans.h"
#include "core/analysis/stalls.h"
#include "core/analysis/why.h"
#include "core/model/jvm.h"
#include "core/model/text.h"

#include <map>
#include <mutex>

namespace stallview::analysis {
namespace {

constexpr std::size_t mostFindings = 8;
/// Explaining is the costly part.
constexpr std::size_t mostExplained = 192;
/// The kernel's real-time threads have no deadline, so only a long delay of theirs tells of a fault.
constexpr Duration leastKernelDelay = 1ms;

/// By thread. The tracer is no victim, nor are the scheduler's own threads or a JVM's, whose work comes in bursts.
std::vector<bool> possibleVictims(const Trace& trace)
{
    const std::vector<bool> areTracers = tracerThreads(trace);
    std::vector<bool> possible(areTracers.size());
    for (std::size_t i = 0; i < possible.size(); ++i)
        possible[i] = trace.threads[i].hasStates() && !trace.threads[i].name.startsWith("migration/") && !areTracers[i];
    for (const std::shared_ptr<const Jvm>& jvm : trace.jvms) {
        for (const JvmThread& thread : jvm->threads) {
            if (thread.role != JvmRole::Application && indexOf(thread.kernelThread) < possible.size())
                possible[indexOf(thread.kernelThread)] = false;
        }
    }
    return possible;
}

bool isWorthExplaining(const Trace& trace, TimeRange range, const SlowCase& one,
                       const std::vector<Finding>& saturations)
{
    if (isKernelThread(trace, one.thread))
        return one.kind == SlowCase::Kind::WakeUp && one.range.length() >= leastKernelDelay;
    if (isRealTime(priorityAt(trace, one.thread, one.range.end)))
        return true;
    // A program that fills the CPUs waits for itself, and the saturation says all of that.
    const Thread& thread = trace.thread(one.thread);
    const auto isOwnSaturation = [&](const Finding& saturation) {
        return one.kind != SlowCase::Kind::Span && saturation.worst.culprit().name == thread.name &&
               std::ranges::any_of(saturation.cases, [&](TimeRange full) { return mostlyCoincide(full, one.range); });
    };
    return one.range.length() >= leastWorthTelling(range) && std::ranges::none_of(saturations, isOwnSaturation);
}

/// Drops the cases that repeat another of their thread, where a span goes before a round, and an outer one before an
/// inner. Of the rest it keeps each victim's worst, then each one's second, and so on.
std::vector<SlowCase> casesToExplain(const Trace& trace, std::vector<SlowCase> cases)
{
    std::ranges::sort(cases, {}, [](const SlowCase& one) {
        return std::tuple(one.kind != SlowCase::Kind::Span, -one.range.length(), one.range.begin, one.thread, one.kind);
    });
    std::map<ThreadId, std::vector<TimeRange>> taken;
    std::vector<SlowCase> distinct;
    for (const SlowCase& one : cases) {
        std::vector<TimeRange>& ranges = taken[one.thread];
        if (std::ranges::none_of(ranges, [&](TimeRange range) { return mostlyCoincide(range, one.range); })) {
            ranges.push_back(one.range);
            distinct.push_back(one);
        }
    }
    if (distinct.size() <= mostExplained)
        return distinct;

    // A victim's tenth case must be ten times as long as another's first to go before it.
    const auto victimOf = [&](const SlowCase& one) {
        return one.kind == SlowCase::Kind::Span ? trace.name(one.name) : trace.thread(one.thread).name;
    };
    std::map<QString, int> counts;
    std::multimap<Duration, SlowCase, std::greater<>> ranked;
    for (const SlowCase& one : distinct)
        ranked.emplace(one.range.length() / ++counts[victimOf(one)], one);
    distinct.clear();
    for (auto next = ranked.begin(); distinct.size() < mostExplained; ++next) {
        distinct.push_back(next->second);
        --counts[victimOf(next->second)];
    }
    for (SlowCase& one : distinct)
        one.hasMore = one.hasMore || counts[victimOf(one)] > 0;
    return distinct;
}

std::vector<Stall> stallsAmong(const Trace& trace, const std::vector<SlowCase>& cases, const std::stop_token& stop)
{
    std::vector<Stall> stalls(cases.size());
    forEachInParallel(cases.size(), [&](std::size_t i) {
        const SlowCase& one = cases[i];
        const QString subject = one.kind == SlowCase::Kind::Span ? trace.name(one.name) : QString();
        if (!stop.stop_requested())
            stalls[i] = {one, explain(trace, one.thread, one.range, subject, stop)};
    });
    std::erase_if(stalls, [&](const Stall& stall) { return !isRealStall(trace, stall); });
    joinChains(trace, stalls);
    return stalls;
}

/// Whether a stall already names this overload, by its culprit and at its worst time, and is not dwarfed by it.
bool isToldBy(const Finding& overload, const Finding& stall)
{
    const auto blamesSame = [&](const ChainLink& link) {
        return link.cause == overload.worst.cause() && (link.culprit.name == overload.worst.culprit().name ||
                                                        (link.cause == Cause::Disk && link.object == overload.victim));
    };
    return stall.lost * 10 >= overload.lost && std::ranges::any_of(stall.worst.chain, blamesSame) &&
           std::ranges::any_of(stall.cases, [&](TimeRange range) { return range.overlaps(overload.worst.range); });
}

/// A thread that a stop held is no news beside the stop's own finding. A span is, since it tells what the users felt.
void addJvmFindings(const Trace& trace, TimeRange range, Findings& findings, const std::stop_token& stop)
{
    std::vector<Finding> ofJvms = jvmFindings(trace, range, stop);
    std::erase_if(findings.list, [&](const Finding& stall) {
        const auto tellsIt = [&](const Finding& ofJvm) {
            return std::ranges::any_of(ofJvm.cases, [&](TimeRange one) { return one.overlaps(stall.worst.range); });
        };
        return stall.worst.cause() == Cause::Gc && stall.worst.subject == trace.thread(stall.worst.thread).name &&
               std::ranges::any_of(ofJvms, tellsIt);
    });
    std::ranges::move(ofJvms, std::back_inserter(findings.list));
    findings.blindSpots << jvmBlindSpots(trace);
}

void keepWorst(Findings& findings, const std::vector<Finding>& overloads)
{
    std::vector<Finding>& list = findings.list;
    // Nobody loses all the time that an overload lasts.
    constexpr int overloadPerLoss = 4;
    std::multimap<Duration, Finding, std::greater<>> ranked;
    for (const Finding& stall : list)
        ranked.emplace(stall.lost, stall);
    for (const Finding& overload : overloads)
        ranked.emplace(overload.lost / overloadPerLoss, overload);
    list.clear();
    for (auto& [rank, finding] : ranked)
        list.push_back(std::move(finding));
    if (list.size() > mostFindings) {
        findings.blindSpots << "The list leaves out " + counted(list.size() - mostFindings, "smaller finding") +
                                   ". Choose a shorter range to see more.";
        list.resize(mostFindings);
    }
}

} // namespace

Findings findStalls(const Trace& trace, TimeRange range, const std::stop_token& stop)
{
    const TimeRange seen = range.clippedTo({trace.extent.begin, trace.loadedUntil.value_or(trace.extent.end + 1ns)});
    if (seen.empty())
        return {};
    std::vector<Finding> overloads = saturatedCpus(trace, seen, stop);

    std::vector<SlowCase> cases;
    std::mutex casesMutex;
    const auto offer = [&](std::vector<SlowCase> found) {
        std::erase_if(found, [&](const SlowCase& one) { return !isWorthExplaining(trace, seen, one, overloads); });
        const std::scoped_lock lock(casesMutex);
        cases.insert(cases.end(), found.begin(), found.end());
    };
    offer(slowSpans(trace, seen, stop));
    const SlowRounds rounds(trace, seen, stop);
    const std::vector<bool> victims = possibleVictims(trace);
    std::atomic<bool> hasHabits = false;
    forEachInParallel(victims.size(), [&](std::size_t i) {
        const auto thread = static_cast<ThreadId>(i);
        if (!victims[i] || stop.stop_requested())
            return;
        SlowRounds::OfThread found = rounds.of(thread);
        offer(std::move(found.cases));
        if (found.hasHabit && !isKernelThread(trace, thread))
            hasHabits = true;
    });
    if (stop.stop_requested())
        return {};

    Findings findings{findingsOfStalls(trace, stallsAmong(trace, casesToExplain(trace, std::move(cases)), stop)),
                      blindSpotsOf(trace, hasHabits)};
    addJvmFindings(trace, seen, findings, stop);
    for (const auto find : {interruptStorms, fullDiskQueues, forkStorms})
        std::ranges::move(find(trace, seen), std::back_inserter(overloads));
    const Duration longest = overloads.empty() ? 0ns : std::ranges::max(overloads, {}, &Finding::lost).lost;
    std::erase_if(overloads, [&](const Finding& overload) {
        const bool isTrifle = overload.lost * 50 < longest;
        return isTrifle ||
               std::ranges::any_of(findings.list, [&](const Finding& stall) { return isToldBy(overload, stall); });
    });
    keepWorst(findings, overloads);
    std::ranges::move(recordingGaps(trace, seen), std::back_inserter(findings.list));
    return findings;
}

} // namespace stallview::analysis
