#include "core/analysis/stalls.h"

#include "core/analysis/finding_text.h"
#include "core/analysis/kernel_facts.h"
#include "core/analysis/priority.h"
#include "core/analysis/processes.h"
#include "core/model/text.h"

#include <functional>
#include <map>
#include <numeric>
#include <set>
#include <utility>

namespace stallview::analysis {
namespace {

bool isOwnDoing(Cause cause)
{
    return cause == Cause::OwnWork || cause == Cause::Sleep || cause == Cause::Unknown;
}

bool waitsForAnswer(Cause cause)
{
    return cause == Cause::Peer || cause == Cause::Network;
}

/// Whether the thread is further down the stall's chain, or is blamed on the way.
bool leadsTo(const Stall& stall, ThreadId thread)
{
    return thread != stall.slow.thread && std::ranges::any_of(stall.why.chain, [&](const ChainLink& link) {
               return link.thread == thread || link.via == thread || link.culprit.thread == thread;
           });
}

/// Whether the awaited thread lives on beyond this wait. One that was started for a job takes as long as the job does.
bool isLastingPeer(const Trace& trace, const Stall& stall)
{
    const ThreadId peer = stall.why.culprit().thread;
    return isThread(peer) && trace.thread(peer).states.extent().length() >= 2 * stall.slow.range.length();
}

/// A program whose threads wait for each other's CPUs is only busy.
bool takesTurns(const Trace& trace, const Stall& stall)
{
    const Culprit culprit = stall.why.culprit();
    return areOfOneProcess(trace, stall.slow.thread, culprit.thread) ||
           culprit.name == trace.thread(stall.slow.thread).name;
}

/// Whether a real-time thread slept on after its timer was due.
bool isLateTimer(const Stall& stall)
{
    return stall.slow.kind == SlowCase::Kind::WakeUp && stall.why.cause() == Cause::Sleep;
}

/// Stalls with the same key make one finding.
QStringList groupKey(const Trace& trace, const Stall& stall, const Processes& processes)
{
    const Thread& process = trace.thread(processes.leaderOf(stall.slow.thread));
    const ChainLink& first = stall.why.chain.front();
    QStringList key{stall.slow.kind == SlowCase::Kind::Span    ? stall.why.subject
                    : isKernelThread(trace, stall.slow.thread) ? QString()
                                                               : process.name,
                    QString::number(valueOf(process.host))};
    // A JVM's stop is one problem, whichever way it reaches a thread.
    if (stall.why.chain.back().cause == Cause::Gc)
        return key << causeName(Cause::Gc);
    key << causeName(first.cause);
    // Whoever happens to share a disk or a CPU is part of one problem.
    if (first.cause == Cause::Disk)
        key << first.object;
    else if (first.cause != Cause::CpuContention)
        key << first.culprit.name << causeName(stall.why.chain.back().cause);
    return key;
}

QString victimsText(const Trace& trace, const std::vector<Stall>& group)
{
    const Stall& worst = group.front();
    if (worst.slow.kind == SlowCase::Kind::Span)
        return worst.why.subject;
    QStringList names;
    for (const Stall& stall : group)
        names << trace.thread(stall.slow.thread).name;
    return namesText(names);
}

/// What held the stall's thread, to follow its name.
QString reasonText(const Trace& trace, const Stall& stall)
{
    const std::vector<ChainLink>& chain = stall.why.chain;
    if (isLateTimer(stall))
        return "was woken long after its timer was due, and the trace does not show why";
    if (chain.front().cause == Cause::OwnWork && chain.front().culprit.name.isEmpty() && chain.front().call.isEmpty())
        return "was busy with its own work";
    return blamingPhrase(trace, chain);
}

/// " Also to blame: dd.", where the group has more culprits than the worst stall's.
QString otherCulpritsText(const Trace& trace, const std::vector<Stall>& group)
{
    QStringList names;
    for (const Stall& stall : group) {
        const Culprit culprit = stall.why.culprit();
        if (isThread(culprit.thread) && stall.why.chain.front().culpritShare > 0.5 &&
            stall.why.cause() == group.front().why.cause() && culprit.name != group.front().why.culprit().name)
            names << blamedName(trace, culprit);
    }
    return names.isEmpty() ? QString() : " Also to blame: " + namesText(names) + '.';
}

/// A span begins only once a thread takes it up, so a client may have waited longer than any span lasts.
QString queueingText(const std::vector<Stall>& group)
{
    constexpr std::size_t fewestThatFillAPool = 4;
    std::size_t most = 0;
    for (const Stall& stall : group) {
        std::set<ThreadId> held;
        for (const Stall& other : group) {
            if (other.slow.kind == SlowCase::Kind::Span && other.slow.range.contains(stall.slow.range.begin))
                held.insert(other.slow.thread);
        }
        most = std::max(most, held.size());
    }
    return most < fewestThatFillAPool
               ? QString()
               : " At least " + counted(most, "thread") + " stalled at once, so more work may have queued unseen.";
}

QString sentenceOf(const Trace& trace, const std::vector<Stall>& group, std::size_t times)
{
    const Stall& worst = group.front();
    const QString thread = trace.thread(worst.slow.thread).name;
    const QString victims = victimsText(trace, group);
    const bool isLate = worst.slow.kind == SlowCase::Kind::WakeUp;
    const bool hasMore = std::ranges::any_of(group, [](const Stall& stall) { return stall.slow.hasMore; });
    QString text = victims + (isLate ? " (real-time) ran late " : " stalled ") + (hasMore ? "at least " : "") +
                   timesText(times) + (isLate ? ", by " : ", for ") + (times > 1 ? "up to " : "") +
                   formatDuration(worst.slow.range.length());
    if (worst.slow.kind != SlowCase::Kind::CpuWait)
        text += " (usually " + formatDuration(worst.slow.usual) + ')';
    text += (times > 1 ? ". At worst " : ": ") + (victims == thread ? "it" : thread) + ' ' + reasonText(trace, worst) +
            '.' + otherCulpritsText(trace, group) + queueingText(group);
    QStringList heldUp;
    for (const Stall& stall : group) {
        for (const ThreadId waiter : stall.heldUp)
            heldUp << trace.thread(waiter).name;
    }
    return heldUp.isEmpty() ? text : text + " That held up " + namesText(heldUp) + '.';
}

/// The group comes with its longest stall first.
Finding findingOf(const Trace& trace, const std::vector<Stall>& group)
{
    const Stall& worst = group.front();
    Finding finding{.victim = worst.why.subject, .worst = worst.why, .advice = worst.why.advice};
    // Threads that stall together stall once.
    std::vector<SlowCase> cases(group.size());
    std::ranges::transform(group, cases.begin(), &Stall::slow);
    std::ranges::sort(cases, {}, [](const SlowCase& one) { return one.range.begin; });
    for (const SlowCase& one : cases)
        appendJoined(finding.cases, one.range);
    for (const TimeRange range : finding.cases)
        finding.lost += std::max(range.length() - worst.slow.usual, 0ns);
    // But each span is someone's wait.
    if (worst.slow.kind == SlowCase::Kind::Span)
        finding.lost =
            std::transform_reduce(cases.begin(), cases.end(), 0ns, std::plus(), std::mem_fn(&SlowCase::lost));
    finding.sentence = sentenceOf(trace, group, finding.cases.size());
    if (isLateTimer(worst)) {
        Explanation& why = finding.worst;
        why.chain = {{.thread = why.thread, .range = why.range, .time = why.timeByCause[indexOf(Cause::Sleep)]}};
        why.timeByCause[indexOf(Cause::Unknown)] += std::exchange(why.timeByCause[indexOf(Cause::Sleep)], 0ns);
        why.sentence = finding.sentence;
        finding.advice = why.advice =
            "Look for code that keeps interrupts off, firmware or a busy hypervisor, as rtla timerlat does.";
    } else if (isTracerThread(trace, worst.why.culprit().thread))
        finding.advice =
            "The recording itself caused this. Record fewer events, or keep the tracer on other CPUs and disks.";
    else if (finding.advice.isEmpty())
        finding.advice = "Look at the worst case on the timeline.";
    return finding;
}

} // namespace

bool isRealStall(const Trace& trace, const Stall& stall)
{
    const SlowCase& slow = stall.slow;
    const Cause cause = stall.why.cause();
    if (stall.why.chain.empty() ||
        (slow.isCommon && (isOwnDoing(cause) || waitsForAnswer(cause) || cause == Cause::Disk)))
        return false;
    if (slow.kind == SlowCase::Kind::Span)
        return true;
    const std::optional<Priority> priority = priorityAt(trace, slow.thread, slow.range.end);
    switch (cause) {
    case Cause::CpuContention:
        // A nice thread has asked to wait.
        return isRealTime(priority) ||
               (priority <= Priority{20} && (slow.kind != SlowCase::Kind::CpuWait || !takesTurns(trace, stall)));
    case Cause::Throttled:
        // With no habit to compare with, this may as well be a virtual CPU that its host did not run.
        return slow.kind != SlowCase::Kind::CpuWait;
    case Cause::Peer:
    case Cause::Network:
        return slow.kind == SlowCase::Kind::Round && slow.breaksSteadyHabit && slow.waitsInUsualCall &&
               (cause == Cause::Network || isLastingPeer(trace, stall));
    case Cause::OwnWork:
        return slow.kind == SlowCase::Kind::Round && slow.breaksSteadyHabit &&
               (isRealTime(priority) || slow.range.length() >= 3 * slow.pace);
    case Cause::Sleep:
    case Cause::Unknown:
        // A real-time thread that misses a whole period is a fault, whatever the cause.
        return slow.kind == SlowCase::Kind::WakeUp && slow.range.length() >= slow.pace &&
               !isKernelThread(trace, slow.thread);
    default:
        return true;
    }
}

void joinChains(const Trace& trace, std::vector<Stall>& stalls)
{
    std::vector<bool> isJoined(stalls.size());
    for (std::size_t i = 0; i < stalls.size(); ++i) {
        for (std::size_t j = 0; j < stalls.size() && !isJoined[i]; ++j) {
            Stall& waiter = stalls[i];
            Stall& awaited = stalls[j];
            if (isJoined[j] || !mostlyCoincide(waiter.slow.range, awaited.slow.range) ||
                !leadsTo(waiter, awaited.slow.thread))
                continue;
            const Cause cause = awaited.why.cause();
            if (waitsForAnswer(waiter.why.cause()) && !isOwnDoing(cause) &&
                !isKernelHelper(trace, awaited.slow.thread)) {
                // The server is the one to cure.
                isJoined[i] = true;
                awaited.heldUp.push_back(waiter.slow.thread);
                std::ranges::copy(waiter.heldUp, std::back_inserter(awaited.heldUp));
            } else {
                isJoined[j] = true;
            }
        }
    }
    std::vector<Stall> kept;
    for (std::size_t i = 0; i < stalls.size(); ++i) {
        if (!isJoined[i])
            kept.push_back(std::move(stalls[i]));
    }
    stalls = std::move(kept);
}

std::vector<Finding> findingsOfStalls(const Trace& trace, std::vector<Stall> stalls)
{
    std::ranges::stable_sort(stalls, std::greater(), [](const Stall& stall) { return stall.slow.range.length(); });
    const Processes processes(trace);
    std::map<QStringList, std::vector<Stall>> groups;
    for (Stall& stall : stalls) {
        const QStringList key = groupKey(trace, stall, processes);
        groups[key].push_back(std::move(stall));
    }
    std::vector<Finding> findings;
    findings.reserve(groups.size());
    for (const auto& [key, group] : groups)
        findings.push_back(findingOf(trace, group));
    return findings;
}

} // namespace stallview::analysis
