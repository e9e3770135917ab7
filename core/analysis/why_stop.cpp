#include "core/analysis/cause_chain.h"
#include "core/analysis/pause_causes.h"
#include "core/analysis/why.h"
#include "core/analysis/why_text.h"

#include <cmath>

namespace stallview::analysis {
namespace {

Cause causeOf(Spent spent)
{
    using enum Cause;
    constexpr std::array<Cause, spentCount> causes{OwnWork, CpuContention, CpuContention, Throttled, Unknown,
                                                   Memory,  Peer,          Interrupts,    Unknown,   Unknown};
    return causes[indexOf(spent)];
}

Unseen unseenOf(UnknownReason reason)
{
    switch (reason) {
    case UnknownReason::NoKernelTrace:
    case UnknownReason::NoSwitches:
        return Unseen::Scheduling;
    case UnknownReason::OutsideTrace:
    case UnknownReason::EventsLost:
        return Unseen::Events;
    case UnknownReason::NoWakeups:
        return Unseen::Wakeups;
    case UnknownReason::NoMigrations:
        return Unseen::Migrations;
    default:
        return Unseen::Nothing;
    }
}

/// The chain of the thread that suffered most, for those of its states that had the stop's cause.
std::vector<ChainLink> chainOfVictim(const Trace& trace, const StopCause& stop)
{
    if (!isThread(stop.culprit.thread))
        return {};
    HeldTime held = heldTimeOf(trace, stop.culprit.thread, std::array{stop.stop->range});
    std::erase_if(held.holdUps, [&](const HoldUp& holdUp) {
        if (stop.cause != Spent::Blocked)
            return holdUp.cause != causeOf(stop.cause);
        return holdUp.state.state() != State::Blocked || trace.activity(holdUp.state.label).name != stop.culprit.name;
    });
    return chainFrom(trace, std::move(held));
}

} // namespace

Explanation explain(const Trace& trace, const StopCause& stop)
{
    const TimeRange range = stop.stop->range;
    const auto timeOf = [&](double share) { return Duration(std::llround(share * double(range.length().count()))); };
    Explanation result{stop.victimThread, range, stop.jvm->stopName(*stop.stop)};
    for (std::size_t i = 0; i < spentCount; ++i)
        result.timeByCause[indexOf(causeOf(static_cast<Spent>(i)))] += timeOf(stop.shares[i]);

    if (stop.cause != Spent::Safepoint)
        result.chain = chainOfVictim(trace, stop);
    if (result.chain.empty())
        result.chain.push_back({.thread = result.thread,
                                .range = range,
                                .cause = causeOf(stop.cause),
                                .unseen = unseenOf(stop.unknownReason)});
    // The stop's own account knows of all its threads, and of when each was waited for.
    ChainLink& first = result.chain.front();
    first.time = timeOf(stop.cause == Spent::Blocked ? stop.culpritShare : stop.share(stop.cause));
    const ThreadId culprit = stop.culpritThread();
    if (stop.cause == Spent::Blocked) {
        Duration& unknown = result.timeByCause[indexOf(Cause::Unknown)];
        first.time = std::min(first.time, unknown);
        unknown -= first.time;
        result.timeByCause[indexOf(first.cause)] += first.time;
    } else if (isThread(culprit)) {
        first.culprit = {trace.thread(culprit).name, culprit};
        first.culpritShare = stop.culpritShare / stop.share(stop.cause);
    }
    if (stop.cause == Spent::Safepoint) {
        first.thread = ThreadId::Unknown;
        first.call = "its safepoint";
        first.range = reachingSafepoint(*stop.stop);
        if (isThread(culprit))
            std::ranges::copy(chainFrom(trace, heldTimeOf(trace, culprit, std::array{first.range})),
                              std::back_inserter(result.chain));
    }
    if (isThread(result.chain.front().thread))
        result.thread = result.chain.front().thread;
    result.absorbRounding();
    const bool isOfOneThread = isThread(result.chain.front().thread) && stop.victim == Victim::OneThread;
    putIntoWords(trace, result, isOfOneThread ? "" : "the JVM");
    result.sentence += remarkOnPhases(*stop.jvm, *stop.stop);
    return result;
}

} // namespace stallview::analysis
