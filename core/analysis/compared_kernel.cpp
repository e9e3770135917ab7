#include "core/analysis/comparison_parts.h"
#include "core/analysis/disk_queue.h"
#include "core/analysis/in_parallel.h"
#include "core/analysis/io_totals.h"
#include "core/analysis/kernel_facts.h"
#include "core/analysis/latency.h"
#include "core/analysis/processes.h"
#include "core/analysis/totals.h"

#include <numeric>
#include <set>
#include <utility>

namespace stallview::analysis {
namespace {

using RatePair = BeforeAndAfter<TimeSlices::Rates>;

/// A hundredth of a CPU, in nanoseconds a second.
constexpr double leastTimeRate = 10e6;
constexpr double leastByteRate = 100 * 1024;
constexpr Duration leastKernelImpact = 5ms;
/// The kernel's short paths follow the machine's caches and clock rate, which differ much between runs.
constexpr double kernelMargin = 0.5;

double totalOf(const TimeSlices::Rates& rates)
{
    return std::accumulate(rates.begin(), rates.end(), 0.0);
}

/// For each thread, the name that its process is matched by. Empty for the tracer's, and those that are not chosen.
QStringList comparedProcessNames(const ComparedSide& side)
{
    const Trace& trace = *side.trace;
    const Processes processes(trace);
    const std::vector<bool> areTracers = tracerThreads(trace);
    QStringList names;
    for (std::size_t i = 0; i < trace.threads.size(); ++i) {
        const auto id = static_cast<ThreadId>(i);
        const QString& name = trace.thread(processes.leaderOf(id)).name;
        // Which kworker does a job is chance.
        names << (areTracers[i] || !side.filter.passes(trace, id) ? QString()
                  : isKernelThread(trace, id)                     ? name.section('/', 0, 0)
                                                                  : name);
    }
    return names;
}

/// Whether so little is unknown that a rate holds.
bool isCovered(const ComparedSide& side)
{
    constexpr int partsOfKnown = 20;
    StateTotals all;
    for (const StateTotals& cpu : cpuTotals(*side.trace, side.range))
        all += cpu;
    return all[State::Unknown] * partsOfKnown < all.sum();
}

bool areCovered(const ComparedSides& sides)
{
    return isCovered(sides.before) && isCovered(sides.after);
}

template <class Has>
BeforeAndAfter<bool> onEach(const ComparedSides& sides, Has has)
{
    return {has(*sides.before.trace), has(*sides.after.trace)};
}

BeforeAndAfter<bool> recordedOnEach(const ComparedSides& sides, bool Recorded::*events)
{
    return onEach(sides,
                  [&](const Trace& trace) { return trace.hasKernelTrace() && trace.recordedEverywhere().*events; });
}

BeforeAndAfter<bool> recordedOnEach(const ComparedSides& sides, bool RecordedIo::*events)
{
    return onEach(sides, [&](const Trace& trace) { return trace.io.isRecordedAnywhere(events); });
}

struct ProcessRates {
    RatePair onCpu;
    std::array<RatePair, stateCount> byState;
    RatePair waitingForDisk;
    RatePair read;
    RatePair written;
    bool isKernels = false;
    bool hasSpans = false;

    /// For the slices in which it lives. The sum over its threads would mostly tell how many there are.
    RatePair blockedPerThread() const
    {
        RatePair blocked;
        for (const SideOf side : bothSides) {
            for (std::size_t slice = 0; slice < on(side, onCpu).size(); ++slice) {
                const auto rateOf = [&](State state) { return on(side, byState[indexOf(state)])[slice]; };
                const double known = on(side, onCpu)[slice] + rateOf(State::WaitCpu) + rateOf(State::Blocked);
                if (known > 0)
                    on(side, blocked).push_back(1e9 * rateOf(State::Blocked) / known);
            }
        }
        return blocked;
    }

    /// With more load a process waits more, but then it also runs more. If it has spans, they tell what a wait cost.
    ComparedSubject::Rise riseOf(const RatePair& wait) const
    {
        constexpr double clearly = 2;
        const SideOf more = totalOf(wait.after) > totalOf(wait.before) ? SideOf::After : SideOf::Before;
        const SideOf less = otherThan(more);
        const bool outgrowsWork =
            totalOf(on(more, onCpu)) > 0 && totalOf(on(more, wait)) * totalOf(on(less, onCpu)) >
                                                clearly * totalOf(on(less, wait)) * totalOf(on(more, onCpu));
        return outgrowsWork && !isKernels && !hasSpans ? ComparedSubject::Rise::IsWorse
                                                       : ComparedSubject::Rise::IsNeutral;
    }
};

bool hasOwnSpans(const Trace& trace, const Thread& thread)
{
    return std::ranges::any_of(thread.lanes, [&](LaneId id) {
        const Lane& lane = trace.lane(id);
        return lane.info.content == LaneInfo::Content::Application && lane.spans() &&
               lane.spans()->categories[indexOf(Category::General)];
    });
}

void addProcessRates(std::map<QString, ProcessRates>& processes, SideOf side, const ComparedSide& own,
                     const std::stop_token& stop)
{
    const Trace& trace = *own.trace;
    const QStringList names = comparedProcessNames(own);
    const TimeSlices slices(own.range);
    const auto add = [&](RatePair& rates, std::size_t slice, std::int64_t amount) {
        slices.add(on(side, rates), slices.slice(slice).begin, static_cast<double>(amount));
    };
    for (std::uint32_t i = 0; i < trace.threads.size(); ++i) {
        const Thread& thread = trace.threads[i];
        if (names[i].isEmpty() || !thread.hasStates())
            continue;
        ProcessRates& process = processes[names[i]];
        process.isKernels |= isKernelThread(trace, ThreadId{i});
        process.hasSpans |= hasOwnSpans(trace, thread);
        std::array<StateTotals, TimeSlices::count> totals{};
        thread.states.bucketTotals(slices.edges(), totals);
        for (std::size_t slice = 0; slice < totals.size(); ++slice) {
            add(process.onCpu, slice, totals[slice].onCpu().count());
            for (const State state : threadStates)
                add(process.byState[indexOf(state)], slice, totals[slice][state].count());
        }
    }
    for (std::size_t slice = 0; slice < TimeSlices::count; ++slice) {
        for (const FileUse& use : fileUse(trace, slices.slice(slice), {}, stop)) {
            if (!isThread(use.thread) || names[valueOf(use.thread)].isEmpty())
                continue;
            ProcessRates& process = processes[names[valueOf(use.thread)]];
            add(process.waitingForDisk, slice, use.waited.count());
            add(process.read, slice, use.calls.readBytes);
            add(process.written, slice, use.calls.writeBytes);
        }
    }
}

ComparedSubject processTime(const QString& process, const QString& state, Cause cause,
                            ComparedSubject::Rise rise = ComparedSubject::Rise::IsNeutral)
{
    const bool isWaiting = cause == Cause::CpuContention || cause == Cause::Disk;
    return {.topic = cause == Cause::Disk ? ChangeTopic::Io : ChangeTopic::State,
            .name = process + ": " + state,
            .words = process + "'s time " + state,
            .unit = Change::Unit::NanosecondsPerSecond,
            .tier = isWaiting || cause == Cause::OwnWork ? ComparedSubject::Tier::Detail : ComparedSubject::Tier::Load,
            .rise = rise,
            .cause = cause,
            .margin = isWaiting ? 1 : 0.25,
            .leastDifference = leastTimeRate};
}

ComparedSubject byteRate(const QString& name, const QString& words)
{
    return {.topic = ChangeTopic::Io,
            .name = name,
            .words = words,
            .unit = Change::Unit::BytesPerSecond,
            .tier = ComparedSubject::Tier::Load,
            .margin = kernelMargin,
            .leastDifference = leastByteRate};
}

/// Two recordings of different programs have no regression, and prove nothing either.
void noteMissingProgram(GatheredSubjects& result, const std::map<QString, ProcessRates>& processes)
{
    const auto busiest = std::ranges::max_element(processes, {}, [](const auto& entry) {
        return entry.second.isKernels ? 0 : totalOf(entry.second.onCpu.before);
    });
    if (busiest != processes.end() && busiest->second.onCpu.after.empty())
        result.doubt(busiest->first + ", the busiest process before, is not there after.");
}

void gatherProcesses(GatheredSubjects& result, const ComparedSides& sides, const std::stop_token& stop)
{
    const BeforeAndAfter<bool> wakeups = recordedOnEach(sides, &Recorded::wakeups);
    const bool hasWakeups = result.bothHave(wakeups, "wake-ups, which tell waiting for a CPU from being blocked");
    const auto onBoth = [&](auto events) {
        const BeforeAndAfter<bool> has = recordedOnEach(sides, events);
        return has.before && has.after;
    };
    std::map<QString, ProcessRates> processes;
    for (const SideOf side : bothSides)
        addProcessRates(processes, side, on(side, sides), stop);
    noteMissingProgram(result, processes);
    for (const auto& entry : processes) {
        const QString& name = entry.first;
        const ProcessRates& process = entry.second;
        // Of a process that only one side has, what it uses says enough.
        const bool livesOnBoth = !process.onCpu.before.empty() && !process.onCpu.after.empty();
        const auto offer = [&](bool isRecorded, ComparedSubject subject, const RatePair& rates) {
            if (isRecorded && (livesOnBoth || &rates == &process.onCpu || subject.topic == ChangeTopic::Io))
                result.offer(sides, std::move(subject).withRates(rates));
        };
        const auto& byState = process.byState;
        const RatePair& waiting = byState[indexOf(State::WaitCpu)];
        offer(true, processTime(name, "on a CPU", Cause::OwnWork), process.onCpu);
        offer(onBoth(&Recorded::syscalls), processTime(name, "running in system calls", Cause::OwnWork),
              byState[indexOf(State::Syscall)]);
        offer(onBoth(&Recorded::irqs), processTime(name, "under IRQs", Cause::Interrupts),
              byState[indexOf(State::Irq)]);
        offer(onBoth(&Recorded::softirqs), processTime(name, "under softirqs", Cause::Interrupts),
              byState[indexOf(State::Softirq)]);
        offer(hasWakeups, processTime(name, "waiting for a CPU", Cause::CpuContention, process.riseOf(waiting)),
              waiting);
        // An idle process is no news.
        const bool works =
            std::max(totalOf(process.onCpu.before), totalOf(process.onCpu.after)) > leastTimeRate * TimeSlices::count;
        const RatePair blocked = process.blockedPerThread();
        offer(works && wakeups.before == wakeups.after &&
                  std::min(blocked.before.size(), blocked.after.size()) >= fewestComparedCases,
              processTime(name, "blocked per thread", Cause::Unknown), blocked);
        offer(onBoth(&RecordedIo::reads) && onBoth(&RecordedIo::writes) && onBoth(&RecordedIo::syncs),
              processTime(name, "waiting in file I/O", Cause::Disk, process.riseOf(process.waitingForDisk)),
              process.waitingForDisk);
        offer(onBoth(&RecordedIo::reads), byteRate(name + ": bytes read", "What " + name + " reads"), process.read);
        offer(onBoth(&RecordedIo::writes), byteRate(name + ": bytes written", "What " + name + " writes"),
              process.written);
    }
}

struct KernelCases {
    BeforeAndAfter<CaseSample> cases;
    RatePair rates;
};

void gatherDisks(GatheredSubjects& result, const ComparedSides& sides, bool withRates)
{
    if (!result.bothHave(recordedOnEach(sides, &RecordedIo::completions), "disk requests"))
        return;
    // A request's time begins when it is first seen, which depends on the events.
    const BeforeAndAfter<bool> askers = recordedOnEach(sides, &RecordedIo::askers);
    const bool areTimedAlike =
        result.bothHave(recordedOnEach(sides, &RecordedIo::issues), "the times of disk requests") &&
        (result.bothHave(askers, "disk requests' time in the queue") || askers.before == askers.after);
    std::map<std::pair<QString, DiskRequest::Kind>, KernelCases> groups;
    for (const SideOf side : bothSides) {
        const ComparedSide& own = on(side, sides);
        const TimeSlices slices(own.range);
        for (std::uint32_t disk = 0; disk < own.trace->io.disks.size(); ++disk) {
            const QString name = diskName(*own.trace, DiskId{disk});
            forEachRequestIn(own.trace->io.disks[disk], own.range, [&](const DiskRequest& request) {
                if (!own.range.contains(request.time) || !own.filter.passes(*own.trace, request.asker))
                    return;
                KernelCases& group = groups[{name, request.kind}];
                slices.add(on(side, group.rates), request.time, request.bytes);
                if (request.isTimed())
                    on(side, group.cases).add({request.range(), disk, request.asker});
            });
        }
    }
    for (auto& [key, group] : groups) {
        const QString& disk = key.first;
        const QString kind = std::array{"read", "write", "flush", "discard"}.at(indexOf(key.second));
        if (withRates) {
            result.offer(sides,
                         byteRate("disk " + disk + ": " + kind + " traffic", "The " + kind + " traffic of " + disk)
                             .withRates(std::move(group.rates)));
        }
        if (areTimedAlike) {
            result.offer(sides, ComparedSubject{.topic = ChangeTopic::Io,
                                                .name = "disk " + disk + ": " + kind + " latency",
                                                .words = "A " + kind + " on " + disk,
                                                .rise = ComparedSubject::Rise::IsWorse,
                                                .cause = Cause::Disk,
                                                .margin = kernelMargin,
                                                .leastImpact = leastKernelImpact}
                                    .withCases(std::move(group.cases)));
        }
    }
}

/// A process's name, and a call's.
using SyscallKey = std::pair<QString, QString>;

struct SideSyscalls {
    struct Group {
        CaseSample cases;
        TimeSlices::Rates rates;
    };

    std::map<SyscallKey, Group> groups;
    /// Those that the side is known to have recorded.
    std::set<QString> calls;
};

SideSyscalls syscallsOf(const ComparedSide& own, const std::stop_token& stop)
{
    const QStringList names = comparedProcessNames(own);
    const TimeSlices slices(own.range);
    SideSyscalls found;
    // By the call's NameId, its group for the last thread that made it. The calls come thread by thread.
    std::vector<std::pair<ThreadId, SideSyscalls::Group*>> latest;
    const auto add = [&](const LatencyCase& one) {
        if (one.subject >= latest.size())
            latest.resize(one.subject + 1, {ThreadId::Unknown, nullptr});
        auto& [thread, group] = latest[one.subject];
        if (thread != one.thread) {
            thread = one.thread;
            const QString& call = *found.calls.insert(own.trace->name(NameId{one.subject})).first;
            const QString& process = names[valueOf(thread)];
            group = process.isEmpty() ? nullptr : &found.groups[{process, call}];
        }
        if (group) {
            group->cases.add(one);
            slices.add(group->rates, one.range.begin);
        }
    };
    forEachLatency(*own.trace, LatencyKind::Syscall, own.range, add, {}, stop);
    return found;
}

} // namespace

GatheredSubjects gatherStatesAndIo(const ComparedSides& sides, const std::stop_token& stop)
{
    GatheredSubjects result;
    if (!result.bothHave(recordedOnEach(sides, &Recorded::switches), "the kernel's scheduling events"))
        return result;
    const bool withRates = areCovered(sides);
    if (withRates) {
        gatherProcesses(result, sides, stop);
    } else {
        result.doubt("More than 5 % of the CPUs' time is unknown on a side, so time per state, traffic and "
                     "the rates of system calls are not compared.");
    }
    gatherDisks(result, sides, withRates);
    return result;
}

GatheredSubjects gatherSyscalls(const ComparedSides& sides, const std::stop_token& stop)
{
    GatheredSubjects result;
    const BeforeAndAfter<bool> switches = recordedOnEach(sides, &Recorded::switches);
    if (!switches.before || !switches.after ||
        !result.bothHave(recordedOnEach(sides, &Recorded::syscalls), "system calls"))
        return result;
    BeforeAndAfter<SideSyscalls> found;
    forEachInParallel(bothSides.size(),
                      [&](std::size_t i) { on(bothSides[i], found) = syscallsOf(on(bothSides[i], sides), stop); });
    const BeforeAndAfter<bool> hasAllCalls = onEach(sides, [](const Trace& trace) {
        return !trace.memory.recordedByHost.empty() &&
               std::ranges::all_of(trace.memory.recordedByHost, &RecordedMemory::allCalls);
    });
    BeforeAndAfter<std::set<QString>> processes;
    std::map<SyscallKey, KernelCases> groups;
    for (const SideOf side : bothSides) {
        for (auto& [key, group] : on(side, found).groups) {
            on(side, processes).insert(key.first);
            on(side, groups[key].cases) = std::move(group.cases);
            on(side, groups[key].rates) = std::move(group.rates);
        }
    }
    const bool withRates = areCovered(sides);
    for (auto& entry : groups) {
        const QString& process = entry.first.first;
        const QString& call = entry.first.second;
        KernelCases& group = entry.second;
        const auto isCounted = [&](SideOf side) {
            return on(side, processes).contains(process) &&
                   (on(side, hasAllCalls) || on(side, found).calls.contains(call));
        };
        const auto takesTime = [&](SideOf side) {
            return on(side, group.cases).total() >= leastKernelImpact * toSeconds(on(side, sides).range.length());
        };
        if (withRates && std::ranges::all_of(bothSides, isCounted) && std::ranges::any_of(bothSides, takesTime)) {
            result.offer(sides, ComparedSubject{.topic = ChangeTopic::Syscall,
                                                .name = call + " in " + process + ": rate",
                                                .words = "The rate of " + call + " in " + process,
                                                .unit = Change::Unit::PerSecond,
                                                .tier = ComparedSubject::Tier::Load,
                                                .margin = 1,
                                                .leastDifference = 1}
                                    .withRates(std::move(group.rates)));
        }
        result.offer(sides, ComparedSubject{.topic = ChangeTopic::Syscall,
                                            .name = call + " in " + process,
                                            .words = call + " in " + process,
                                            .rise = ComparedSubject::Rise::IsWorseIfHeld,
                                            .margin = kernelMargin,
                                            .leastImpact = leastKernelImpact}
                                .withCases(std::move(group.cases)));
    }
    return result;
}

} // namespace stallview::analysis
