#include "core/analysis/cause_chain.h"

#include "core/analysis/blocked_stack.h"
#include "core/analysis/disk_culprit.h"
#include "core/analysis/disk_queue.h"
#include "core/analysis/hot_function.h"
#include "core/analysis/java_hold_ups.h"
#include "core/analysis/kernel_facts.h"
#include "core/analysis/memory_waits.h"
#include "core/model/jvm.h"

namespace stallview::analysis {
namespace {

double shareOf(Duration part, Duration whole)
{
    return whole > 0ns ? toSeconds(part) / toSeconds(whole) : 0;
}

/// Keeps the hold-ups that one phrase can tell of: those of the largest cause and, where that matters, of one call.
void keepOneKind(HeldTime& held)
{
    held.keepLargest(std::mem_fn(&HoldUp::cause));
    const Cause cause = held.holdUps.front().cause;
    if (cause == Cause::OwnWork || cause == Cause::Interrupts || cause == Cause::Memory)
        return;
    held.keepLargest([](const HoldUp& holdUp) {
        return std::tuple(holdUp.call, holdUp.via, holdUp.unseen,
                          holdUp.javaWait.span ? holdUp.javaWait.span->name : NameId::None);
    });
}

/// A wait that comes in pieces counts as one stretch.
TimeRange longestStretch(const HeldTime& held)
{
    constexpr int timePerGap = 20;
    const Duration slack = std::max(held.total() / timePerGap, held.scale > 1 ? held.scaled(2ns) : 0ns);
    std::vector<TimeRange> stretches;
    for (const HoldUp& holdUp : held.holdUps)
        appendJoined(stretches, holdUp.range, slack);
    return std::ranges::max(stretches, {}, &TimeRange::length);
}

/// Names the thread that had the CPU or lock, or that answered, and keeps its hold-ups.
void blameOther(const Trace& trace, ChainLink& link, HeldTime& held)
{
    // Where many share the blame for a lock, it is the lock that is hot.
    constexpr double leastShare = 0.25;
    std::map<ThreadId, double> byOther;
    for (const HoldUp& holdUp : held.holdUps) {
        if (isThread(holdUp.other))
            byOther[holdUp.other] += toSeconds(holdUp.range.length());
    }
    const auto groups =
        groupHolders(trace, byOther, [&](ThreadId other) { return areOfOneProcess(trace, other, held.thread); });
    held.keepLargest(
        [&](const HoldUp& holdUp) { return isThread(holdUp.other) ? groups.at(holdUp.other) : holdUp.other; });
    const double share = shareOf(held.total(), link.time);
    held.keepLargest(std::mem_fn(&HoldUp::other));
    const ThreadId other = held.holdUps.front().other;
    if (isThread(other) && (share >= leastShare || link.cause == Cause::CpuContention)) {
        link.culprit = {trace.thread(other).name, other};
        link.culpritShare = share;
    }
}

/// The value that most of the time has, if one does.
template <class Value>
std::optional<Value> prevailing(HeldTime held, Value HoldUp::*member)
{
    const Duration all = held.total();
    held.keepLargest(std::mem_fn(member));
    return held.total() * 2 > all ? std::optional(held.holdUps.front().*member) : std::nullopt;
}

void blameDisk(const Trace& trace, ChainLink& link, const HeldTime& held)
{
    link.culprit.name = link.object;
    HeldTime known = held;
    std::erase_if(known.holdUps, [](const HoldUp& holdUp) { return !holdUp.disk; });
    if (known.total() * 4 < held.total())
        return;
    known.keepLargest(std::mem_fn(&HoldUp::disk));
    const DiskId disk = known.holdUps.front().disk.value_or(DiskId());
    link.disk = disk;
    link.culprit.name = link.object = diskName(trace, disk);
    std::vector<TimeRange> waits;
    for (const HoldUp& holdUp : held.holdUps) {
        if (holdUp.disk.value_or(disk) == disk)
            appendJoined(waits, held.scale > 1 ? holdUp.state.range : holdUp.range);
    }
    if (const std::optional<QueueFiller> filler = queueFiller(trace, disk, held.thread, waits)) {
        link.culprit = filler->culprit;
        link.isInferred |= filler->isBuffered;
    }
}

/// A quota is used up by its whole control group, which the trace does not show, but the process is in it.
Culprit quotaSpender(const Trace& trace, const ChainLink& link, TimeRange range)
{
    constexpr int mostThrottledPerRun = 20;
    std::pair<Duration, ThreadId> most{0ns, link.thread};
    for (std::size_t i = 0; i < trace.threads.size(); ++i) {
        if (const auto id = static_cast<ThreadId>(i);
            areOfOneProcess(trace, id, link.thread) && trace.thread(id).hasStates())
            most = std::max(most, {trace.thread(id).states.totals(range).onCpu(), id});
    }
    return most.first * mostThrottledPerRun >= link.time ? Culprit{trace.thread(most.second).name, most.second}
                                                         : Culprit();
}

HoldUp longestOf(const HeldTime& held)
{
    return std::ranges::max(held.holdUps, {}, [](const HoldUp& each) { return each.range.length(); });
}

void nameMemoryStall(const Trace& trace, ChainLink& link, TimeRange range)
{
    const std::vector<MemoryWait> stalls = memoryStalls(trace, link.thread, range);
    link.isInferred = stalls.empty();
    link.object = (stalls.empty() ? MemoryWait() : stalls.front()).name();
}

void blameAddress(const Trace& trace, ChainLink& link, HeldTime& held)
{
    const auto addressOf = [&](const HoldUp& holdUp) {
        return holdUp.connection == ConnectionId::None ? SocketAddress()
                                                       : trace.network.connection(holdUp.connection).remote;
    };
    held.keepLargest(addressOf);
    const HoldUp& first = held.holdUps.front();
    link.culprit.name = addressOf(first).text();
    link.culpritShare = shareOf(held.total(), link.time);
    if (first.connection != ConnectionId::None && trace.network.connection(first.connection).isPeerTraced)
        link.object = packetsInFlight;
}

QString nameOfStop(const Trace& trace, const JvmStop* stop)
{
    for (const std::shared_ptr<const Jvm>& jvm : trace.jvms) {
        const std::span<const JvmStop> stops = eventsOverlapping(jvm->stops, stop->range);
        if (std::ranges::any_of(stops, [&](const JvmStop& each) { return &each == stop; }))
            return jvm->stopName(*stop);
    }
    return {};
}

/// Leaves in `held` the time that went to the thread which the chain goes on with.
ChainLink linkOf(const Trace& trace, HeldTime& held)
{
    keepOneKind(held);
    const HoldUp first = held.holdUps.front();
    const TimeRange whole{first.range.begin, held.holdUps.back().range.end};
    ChainLink link{
        .thread = held.thread, .time = held.total(), .cause = first.cause, .via = first.via, .unseen = first.unseen};
    link.call = trace.name(prevailing(held, &HoldUp::call).value_or(NameId::None));
    link.object = trace.name(prevailing(held, &HoldUp::file).value_or(NameId::None));
    link.isInferred = prevailing(held, &HoldUp::isInferred).value_or(true);
    switch (link.cause) {
    case Cause::OwnWork:
        if (const std::optional<HotFunction> hottest = hottestFunction(trace, held.thread, held.ranges())) {
            link.culprit.name = trace.name(hottest->name);
            link.culpritShare = hottest->share;
            link.stack = hottest->stack;
        }
        break;
    case Cause::CpuContention:
        if (const std::optional<CpuId> cpu = prevailing(held, &HoldUp::cpu); cpu && *cpu != CpuId::Unknown) {
            link.cpu = *cpu;
            link.object = trace.cpuName(*cpu);
        }
        [[fallthrough]];
    case Cause::PriorityInversion:
    case Cause::Lock:
    case Cause::Peer:
        blameOther(trace, link, held);
        break;
    case Cause::Throttled:
        link.culprit = quotaSpender(trace, link, {whole.begin - link.time, whole.end});
        break;
    case Cause::Interrupts:
        link.culprit.name = std::exchange(link.call, {});
        break;
    case Cause::Disk:
        blameDisk(trace, link, held);
        break;
    case Cause::Memory:
        nameMemoryStall(trace, link, longestOf(held).range);
        break;
    case Cause::Network:
        blameAddress(trace, link, held);
        break;
    case Cause::Gc:
        held.keepLargest(std::mem_fn(&HoldUp::stop));
        if (held.holdUps.front().stop)
            link.culprit.name = nameOfStop(trace, held.holdUps.front().stop);
        link.culpritShare = shareOf(held.total(), link.time);
        break;
    case Cause::Unknown:
        if (link.unseen != Unseen::Scheduling)
            break;
        if (const auto called = longestCalled(trace, held.thread, held.ranges()); called && called->share > 0.5)
            link.call = trace.name(called->name);
        break;
    default:
        break;
    }
    link.range = longestStretch(held);
    const Interval state = longestOf(held).state;
    if (state.state() == State::Blocked || state.state() == State::WaitCpu)
        link.stack = recordedStackOfWait(trace, held.thread, state.range);
    nameJavaWait(trace, longestOf(held), link);
    return link;
}

ThreadId awaitedThread(const ChainLink& link)
{
    return link.cause == Cause::Lock || link.cause == Cause::Peer ? link.culprit.thread : link.via;
}

} // namespace

std::vector<ChainLink> chainFrom(const Trace& trace, HeldTime held, const std::stop_token& stop)
{
    constexpr std::size_t mostLinks = 8;
    std::vector<ChainLink> chain;
    const auto isInChain = [&](ThreadId thread) { return std::ranges::count(chain, thread, &ChainLink::thread) > 0; };
    while (!held.holdUps.empty() && chain.size() < mostLinks && !stop.stop_requested()) {
        const ChainLink link = linkOf(trace, held);
        // Of a thread that the trace does not show then, or that waited for the victim in turn, there is no more to
        // say.
        if (!chain.empty() &&
            (link.unseen == Unseen::Events || link.unseen == Unseen::Scheduling || isInChain(awaitedThread(link))))
            break;
        chain.push_back(link);
        if (!isThread(awaitedThread(link)))
            break;
        held = heldTimeOf(trace, awaitedThread(link), held.ranges(), held.scale);
    }
    return chain;
}

} // namespace stallview::analysis
