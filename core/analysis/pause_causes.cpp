#include "core/analysis/pause_causes.h"

#include "core/analysis/in_parallel.h"
#include "core/analysis/jvm_scope.h"

#include <set>

namespace stallview::analysis {
namespace {

/// With more unknown than this, the unseen part could hide another story.
constexpr double mostUnknownShare = 0.1;
/// Some waiting is part of every stop. A delay is the cause from here on, where it adds half to the stop's length.
constexpr double leastCauseShare = 1.0 / 3;
/// Reaching the safepoint and timer ticks are part of every stop too, so those must take most of it.
constexpr double mostOfTheStop = 0.5;

Spent verdictOn(const StopCause& stop)
{
    if (stop.share(Spent::Unknown) > mostUnknownShare)
        return Spent::Unknown;
    for (const Spent spent : {Spent::Safepoint, Spent::Interrupts}) {
        if (stop.share(spent) > mostOfTheStop)
            return spent;
    }
    constexpr std::array delays{Spent::Contention, Spent::Stacked, Spent::Throttled, Spent::Blocked, Spent::Memory};
    const Spent largest = std::ranges::max(delays, {}, [&](Spent spent) { return stop.share(spent); });
    if (stop.share(largest) >= leastCauseShare)
        return largest;
    return std::ranges::max(
        std::array{Spent::Work, Spent::Safepoint, Spent::Interrupts, largest}, {},
        [&](Spent spent) { return stop.share(spent) + (spent == Spent::Work ? stop.share(Spent::Waking) : 0); });
}

std::map<ThreadId, ThreadId> holderGroups(const JvmProcess& process, const ChargeShares& charges)
{
    std::map<ThreadId, double> byHolder;
    for (const auto& [charge, share] : charges) {
        if (charge.spent == Spent::Contention || charge.spent == Spent::Stacked)
            byHolder[charge.other] += share;
    }
    return groupHolders(process.trace(), byHolder, [&](ThreadId holder) { return process.contains(holder); });
}

/// What the charges that have one culprit share: a group of holders, a call on a file, or an interrupt.
Charge culpritKey(const std::map<ThreadId, ThreadId>& groups, const Charge& charge)
{
    if (charge.spent == Spent::Contention || charge.spent == Spent::Stacked)
        return {.other = groups.at(charge.other)};
    if (charge.spent == Spent::Safepoint)
        return {.thread = charge.thread};
    return {.name = charge.name, .file = charge.file};
}

void findVictim(StopCause& result, const JvmProcess& process, const StopParticipants& participants,
                const ChargeShares& charges)
{
    constexpr double nearlyAll = 0.8;
    std::map<ThreadId, double> byThread;
    double ofWorkers = 0;
    double ofLeader = 0;
    for (const auto& [charge, share] : charges) {
        byThread[charge.thread] += share;
        ofWorkers += process.isWorker(charge.thread) ? share : 0;
        ofLeader += charge.thread == participants.leader ? share : 0;
    }
    const auto [thread, share] = largestFirst(byThread).front();
    const double enough = nearlyAll * result.share(result.cause);
    result.victim = share >= enough                  ? Victim::OneThread
                    : ofWorkers >= enough            ? Victim::Workers
                    : ofWorkers + ofLeader >= enough ? Victim::Participants
                                                     : Victim::Several;
    result.victimThread = thread;
}

void findCulprit(StopCause& result, const JvmProcess& process, const StopParticipants& participants,
                 ChargeShares charges)
{
    std::erase_if(charges, [&](const auto& entry) { return entry.first.spent != result.cause; });
    if (charges.empty())
        return;
    findVictim(result, process, participants, charges);
    // The leader only waits for the others to stop.
    if (result.cause == Spent::Safepoint)
        std::erase_if(charges, [&](const auto& entry) { return entry.first.thread == participants.leader; });
    const std::map<ThreadId, ThreadId> groups = holderGroups(process, charges);
    std::map<Charge, double> byCulprit;
    for (const auto& [charge, share] : charges)
        byCulprit[culpritKey(groups, charge)] += share;
    if (byCulprit.empty())
        return;
    const std::pair<Charge, double> worst = largestFirst(byCulprit).front();
    if (result.cause == Spent::Safepoint && worst.second < result.share(Spent::Safepoint) * mostOfTheStop)
        return;
    std::erase_if(charges, [&](const auto& entry) { return culpritKey(groups, entry.first) != worst.first; });
    result.culpritShare = worst.second;

    std::map<ThreadId, double> byOther;
    for (const auto& [charge, share] : charges)
        byOther[charge.other] += share;
    const std::vector<std::pair<ThreadId, double>> others = largestFirst(byOther);
    std::erase_if(charges, [&](const auto& entry) { return entry.first.other != others.front().first; });
    result.culprit = largestFirst(charges).front().first;
    std::set<Tid> processes;
    for (const auto& other : others) {
        if (!isThread(other.first) || other.first == participants.leader || process.isWorker(other.first))
            continue;
        result.outsiders.push_back(other.first);
        const Thread& thread = process.trace().thread(other.first);
        processes.insert(thread.pid == Tid::Unknown ? thread.tid : thread.pid);
    }
    if (result.cause == Spent::Contention && !processes.empty())
        result.namesakes = processes.size() - 1;
}

UnknownReason unknownReasonFor(const Trace& trace, const Jvm& jvm)
{
    if (!trace.hasKernelTrace())
        return UnknownReason::NoKernelTrace;
    if (!(jvm.clock.isPlaced() ? trace.recordedOn(jvm.host) : trace.recordedAnywhere()).switches)
        return UnknownReason::NoSwitches;
    return jvm.clock.isPlaced() ? UnknownReason::None : UnknownReason::NotPlaced;
}

/// Charges the stop as far as the JVM's own files do: they tell how long the threads took to stop.
void takeTheJvmsWord(StopCause& result)
{
    const double reaching = shareOfReaching(*result.stop);
    if (reaching > mostOfTheStop) {
        result.cause = Spent::Safepoint;
        result.shares = {};
        result.shares[indexOf(Spent::Safepoint)] = reaching;
        result.shares[indexOf(Spent::Unknown)] = 1 - reaching;
    }
}

StopCause causeOf(const JvmProcess& process, const JvmStop& stop)
{
    const Trace& trace = process.trace();
    const Jvm& jvm = process.jvm();
    StopCause result{&jvm, &stop, Spent::Unknown, unknownReasonFor(trace, jvm)};
    // The JVM's times could then belong to quite another stretch of the trace.
    if (result.unknownReason == UnknownReason::None && stop.range.length() <= 2 * jvm.clock.uncertainty.value_or(0ns))
        result.unknownReason = UnknownReason::TooShort;
    const StopParticipants participants =
        result.unknownReason == UnknownReason::None ? process.participantsOf(stop) : StopParticipants();
    if (!isThread(participants.leader)) {
        result.unknownReason =
            result.unknownReason == UnknownReason::None ? UnknownReason::NoThreads : result.unknownReason;
        result.shares[indexOf(Spent::Unknown)] = 1;
        takeTheJvmsWord(result);
        return result;
    }

    ChargeShares account = accountFor(process, stop, participants);
    double movedUnseen = 0;
    for (const auto& [charge, share] : account) {
        result.shares[indexOf(charge.spent)] += share;
        movedUnseen += charge.movedUnseen ? share : 0;
    }
    result.cause = verdictOn(result);
    if (result.cause != Spent::Unknown) {
        findCulprit(result, process, participants, std::move(account));
        return result;
    }
    const double outside = 1 - toSeconds(stop.range.clippedTo(trace.extent).length()) / toSeconds(stop.range.length());
    result.unknownReason = outside > mostUnknownShare                       ? UnknownReason::OutsideTrace
                           : movedUnseen * 2 > result.share(Spent::Unknown) ? UnknownReason::NoMigrations
                           : trace.recordedOn(jvm.host).wakeups             ? UnknownReason::EventsLost
                                                                            : UnknownReason::NoWakeups;
    if (result.share(Spent::Unknown) > mostOfTheStop)
        takeTheJvmsWord(result);
    return result;
}

} // namespace

ThreadId StopCause::culpritThread() const
{
    if (cause == Spent::Contention || cause == Spent::Stacked)
        return culprit.other;
    return cause == Spent::Blocked || cause == Spent::Safepoint ? culprit.thread : ThreadId::Unknown;
}

RankedStops::RankedStops(const Trace& trace, TimeRange range)
{
    for (const JvmScope& scope : jvmScopes(trace, range)) {
        const std::span<const JvmStop> stops = eventsOverlapping(scope.jvm->stops, scope.range);
        if (m_stops.empty())
            m_stops.reserve(stops.size());
        for (const JvmStop& stop : stops) {
            m_stops.push_back({stop.range.length(), static_cast<std::uint32_t>(m_processes.size()),
                               static_cast<std::uint32_t>(&stop - scope.jvm->stops.data())});
        }
        m_processes.emplace_back(trace, *scope.jvm);
    }
    std::ranges::stable_sort(m_stops, std::greater(), &Entry::length);
}

std::vector<StopCause> RankedStops::causes(std::size_t firstRank, std::size_t count, const std::stop_token& stop) const
{
    const std::span<const Entry> wanted = std::span(m_stops).subspan(firstRank, std::min(count, size() - firstRank));
    // In order of time, each stop's part of the trace lies near the last one's in memory.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> byTime;
    byTime.reserve(wanted.size());
    for (const Entry& entry : wanted)
        byTime.emplace_back(entry.stop, byTime.size());
    std::ranges::sort(byTime);

    constexpr std::size_t sliceSize = 64;
    std::vector<StopCause> causes(wanted.size());
    forEachInParallel((wanted.size() + sliceSize - 1) / sliceSize, [&](std::size_t slice) {
        const std::size_t end = std::min(wanted.size(), (slice + 1) * sliceSize);
        for (std::size_t i = slice * sliceSize; i < end && !stop.stop_requested(); ++i) {
            const auto [position, rank] = byTime[i];
            const JvmProcess& process = m_processes[wanted[rank].process];
            causes[rank] = causeOf(process, process.jvm().stops[position]);
        }
    });
    if (stop.stop_requested())
        causes.clear();
    return causes;
}

std::vector<StopCause> stopCauses(const Trace& trace, TimeRange range, const std::stop_token& stop)
{
    const RankedStops stops(trace, range);
    return stops.causes(0, stops.size(), stop);
}

std::vector<StopCause> longestStopCauses(const Trace& trace, TimeRange range, std::size_t count)
{
    return RankedStops(trace, range).causes(0, count);
}

std::vector<StopThread> stopThreads(const Trace& trace, const StopCause& cause)
{
    const TimeRange range = cause.stop->range;
    if (unknownReasonFor(trace, *cause.jvm) != UnknownReason::None || range.empty())
        return {};
    const JvmProcess process(trace, *cause.jvm);
    const StopParticipants participants = process.participantsOf(*cause.stop);
    std::map<ThreadId, double> causeShares;
    if (cause.unknownReason == UnknownReason::None) {
        for (const auto& [charge, share] : accountFor(process, *cause.stop, participants))
            causeShares[charge.thread] += charge.spent == cause.cause ? share : 0;
    }
    std::vector<StopThread> threads;
    const auto add = [&](ThreadId thread, StopThread::Part part) {
        if (!isThread(thread) || std::ranges::find(threads, thread, &StopThread::thread) != threads.end())
            return;
        const StateTotals time = trace.thread(thread).states.totals(range);
        if (part != StopThread::Part::Worker || time.onCpu() + time[State::WaitCpu] > 0ns || causeShares[thread] > 0)
            threads.push_back(
                {thread, part, time, accountFor(trace, thread, range),
                 cause.unknownReason == UnknownReason::None ? std::optional(causeShares[thread]) : std::nullopt});
    };
    add(participants.leader, StopThread::Part::Leader);
    if (cause.cause == Spent::Safepoint)
        add(cause.culpritThread(), StopThread::Part::Straggler);
    else if (reachingSafepoint(*cause.stop).length() * 10 >= range.length())
        add(participants.straggler, StopThread::Part::Straggler);
    for (const ThreadId worker : participants.workers)
        add(worker, StopThread::Part::Worker);
    constexpr double leastListedShare = 0.005;
    for (const auto& [thread, share] : largestFirst(causeShares)) {
        if (share >= leastListedShare)
            add(thread, StopThread::Part::Awaited);
    }
    return threads;
}

} // namespace stallview::analysis
