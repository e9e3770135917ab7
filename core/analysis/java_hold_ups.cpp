#include "core/analysis/java_hold_ups.h"

#include "core/model/java_events.h"
#include "core/model/jvm.h"

namespace stallview::analysis {
namespace {

const Jvm* jvmOfMember(const Trace& trace, ThreadId thread)
{
    for (const std::shared_ptr<const Jvm>& jvm : trace.jvms) {
        const auto group = std::ranges::find(trace.laneGroups, jvm->laneGroupKey(), &LaneGroup::key);
        if (group != trace.laneGroups.end() && std::ranges::count(group->members, thread, &GroupMember::thread) > 0)
            return jvm.get();
    }
    return nullptr;
}

bool holdsUp(const Span& span)
{
    return (isWait(span.category) || span.category == Category::AllocationStall) && !span.range.empty();
}

/// In order, and without those inside another.
std::vector<FoundSpan> javaWaitsOf(const Trace& trace, ThreadId thread, TimeRange range)
{
    std::vector<FoundSpan> waits;
    std::int64_t virtualThread = 0;
    for (const LaneId lane : trace.thread(thread).lanes) {
        forEachSpanOfLane(trace, lane, range, [&](const FoundSpan& found) {
            if (holdsUp(*found.span))
                waits.push_back(found);
            if (virtualThread == 0 && found.span->range == range)
                virtualThread = virtualThreadOf(trace, found);
        });
    }
    std::erase_if(waits, [&](const FoundSpan& wait) { return virtualThreadOf(trace, wait) != virtualThread; });
    std::ranges::sort(
        waits, {}, [](const FoundSpan& wait) { return std::pair(wait.span->range.begin, -wait.span->range.length()); });
    Time reached = Time::min();
    std::vector<FoundSpan> outermost;
    for (const FoundSpan& wait : waits) {
        if (wait.span->range.begin >= reached) {
            outermost.push_back(wait);
            reached = wait.span->range.end;
        }
    }
    return outermost;
}

ThreadId threadIn(const FieldValue& value)
{
    return value.type == Field::Type::Thread ? static_cast<ThreadId>(value.bits) : ThreadId::Unknown;
}

/// The waits for the same monitor that ended during this one, in order and with itself last. Each names the owner
/// before it, which in a queue is mostly another waiter that had the monitor for a moment.
std::vector<FoundSpan> handOversDuring(const Trace& trace, const FoundSpan& wait)
{
    std::vector<FoundSpan> ended;
    const FieldValue address = fieldNamed(trace, wait, u"address");
    const FieldValue monitorClass = fieldNamed(trace, wait, u"monitorClass");
    const Thread& waiter = trace.thread(wait.thread);
    for (std::uint32_t i = 0; i < trace.lanes.size(); ++i) {
        const Lane& lane = trace.lanes[i];
        if (!lane.spans() || !lane.spans()->categories[indexOf(Category::Lock)] || !isThread(lane.info.thread) ||
            trace.thread(lane.info.thread).pid != waiter.pid)
            continue;
        forEachSpanOfLane(trace, static_cast<LaneId>(i), wait.span->range, [&](const FoundSpan& other) {
            if (other.span->name == wait.span->name && other.span->range.end < wait.span->range.end &&
                fieldNamed(trace, other, u"address") == address &&
                fieldNamed(trace, other, u"monitorClass") == monitorClass)
                ended.push_back(other);
        });
    }
    std::ranges::sort(ended, {}, [](const FoundSpan& each) { return each.span->range.end; });
    ended.push_back(wait);
    return ended;
}

/// What a wait shows when nothing else is known of it.
HoldUp holdUpOfJavaWait(const Trace& trace, const FoundSpan& wait)
{
    switch (wait.span->category) {
    case Category::AllocationStall:
        return {.cause = Cause::Gc};
    case Category::Lock:
        return {.cause = Cause::Lock, .other = threadIn(fieldNamed(trace, wait, u"previousOwner"))};
    case Category::Disk:
        return {.cause = Cause::Disk};
    case Category::Network:
        return {.cause = Cause::Network};
    default:
        break;
    }
    if (const ThreadId notifier = threadIn(fieldNamed(trace, wait, u"notifier")); isThread(notifier))
        return {.cause = Cause::Peer, .other = notifier};
    if (trace.name(wait.span->name) == u"jdk.ThreadSleep" || fieldNamed(trace, wait, u"timedOut").bits != 0)
        return {.cause = Cause::Sleep};
    // Nothing in a flight recording tells who ended a park.
    return {.unseen = Unseen::Scheduling};
}

/// The stretches that the JVM can tell of, in order and apart.
std::vector<HoldUp> javaHoldUpsOf(const Trace& trace, ThreadId thread, TimeRange range)
{
    // Going back along a monitor's queue looks at all threads, so it is kept for the waits that matter.
    constexpr int mostQueuesFollowed = 200;
    std::vector<HoldUp> holdUps;
    for (const FoundSpan& wait : javaWaitsOf(trace, thread, range)) {
        const TimeRange whole = wait.span->range;
        const bool hasQueue = whole.length() >= range.length() / mostQueuesFollowed &&
                              fieldNamed(trace, wait, u"previousOwner").type != Field::Type::Absent;
        Time from = whole.begin;
        for (const FoundSpan& handOver : hasQueue ? handOversDuring(trace, wait) : std::vector{wait}) {
            HoldUp& holdUp = holdUps.emplace_back(holdUpOfJavaWait(trace, handOver));
            holdUp.range = {from, handOver.span->range.end};
            holdUp.javaWait = wait;
            holdUp.javaHandOver = handOver;
            from = holdUp.range.end;
        }
    }
    return holdUps;
}

/// The kernel sees a monitor or a stall only as some futex. Of any other wait it knows more than the JVM.
HoldUp withJavaWait(HoldUp kernel, const HoldUp& java)
{
    const bool isBlocked = kernel.state.state() == State::Blocked;
    const bool isUnseen = kernel.cause == Cause::Unknown && (isBlocked || kernel.state.state() == State::Unknown);
    const bool isJavasOwn = java.cause == Cause::Lock || java.cause == Cause::Gc;
    if (!isBlocked && !isUnseen)
        return kernel;
    if ((isUnseen && java.cause != Cause::Unknown) ||
        (isJavasOwn && kernel.cause != Cause::PriorityInversion && kernel.cause != Cause::Gc)) {
        // No lock but a monitor records its owner. The thread that woke the waiter held it.
        const bool keepsWaker = java.cause == Cause::Lock && !isThread(java.other) &&
                                (kernel.cause == Cause::Peer || kernel.cause == Cause::Lock);
        kernel = {.range = kernel.range,
                  .cause = java.cause,
                  .other = keepsWaker ? kernel.other : java.other,
                  .state = kernel.state};
    }
    if (kernel.cause != Cause::Gc || !kernel.stop) {
        kernel.javaWait = java.javaWait;
        kernel.javaHandOver = java.javaHandOver;
    }
    return kernel;
}

/// Cuts the hold-ups where they meet the stretches, and passes each common part through `combine`.
template <class Combine>
void overlay(std::vector<HoldUp>& holdUps, const std::vector<HoldUp>& stretches, Combine combine)
{
    std::vector<HoldUp> result;
    auto first = stretches.begin();
    for (const HoldUp& holdUp : holdUps) {
        HoldUp rest = holdUp;
        while (first != stretches.end() && first->range.end <= rest.range.begin)
            ++first;
        for (auto stretch = first; stretch != stretches.end() && stretch->range.begin < holdUp.range.end; ++stretch) {
            HoldUp common = rest;
            common.range = rest.range.clippedTo(stretch->range);
            if (common.range.empty())
                continue;
            if (common.range.begin > rest.range.begin)
                result.emplace_back(rest).range.end = common.range.begin;
            result.push_back(combine(common, *stretch));
            rest.range.begin = common.range.end;
        }
        if (!rest.range.empty())
            result.push_back(rest);
    }
    holdUps = std::move(result);
}

} // namespace

void addJavaEvidence(const Trace& trace, HeldTime& held)
{
    const Jvm* const jvm = held.holdUps.empty() ? nullptr : jvmOfMember(trace, held.thread);
    if (!jvm)
        return;
    const TimeRange range{held.holdUps.front().range.begin, held.holdUps.back().range.end};
    overlay(held.holdUps, javaHoldUpsOf(trace, held.thread, range), withJavaWait);

    std::vector<HoldUp> stops;
    for (const JvmStop& stop : eventsOverlapping(jvm->stops, range))
        stops.push_back({.range = stop.range, .cause = Cause::Gc, .stop = &stop});
    overlay(held.holdUps, stops, [](const HoldUp& holdUp, HoldUp stop) {
        // A thread that waits through a stop for its own reasons is not held by it.
        if (holdUp.cause != Cause::Unknown || holdUp.javaWait.span || holdUp.state.state() != State::Unknown)
            return holdUp;
        stop.range = holdUp.range;
        return stop;
    });
}

void nameJavaWait(const Trace& trace, const HoldUp& holdUp, ChainLink& link)
{
    const FoundSpan& wait = holdUp.javaWait;
    if (!wait.span)
        return;
    if (wait.span->stack != StackId::None)
        link.stack = wait.span->stack;
    const JavaEventType* const type = javaEventType(trace.name(wait.span->name).toStdString());
    if (!type) {
        link.culprit.name = "an allocation stall";
        return;
    }
    const QString label = fieldNamed(trace, wait, QString::fromUtf8(type->label.data(), std::ssize(type->label))).text;
    if (link.cause == Cause::Lock || link.cause == Cause::PriorityInversion) {
        // The lock may be one inside another wait, as a socket has.
        if (wait.span->category == Category::Lock)
            link.object = shortClassName(label);
        // A virtual thread has a name, but no row.
        if (link.culprit.name.isEmpty() && link.cause == Cause::Lock && !isThread(holdUp.other))
            link.culprit.name = fieldNamed(trace, holdUp.javaHandOver, u"previousOwner").text;
        return;
    }
    if (link.call.isEmpty() || link.call.startsWith(u"futex"))
        link.call = type->call;
    if (link.culprit.name.isEmpty() && (link.cause == Cause::Network || link.cause == Cause::Disk))
        link.culprit.name = label;
    if (link.cause == Cause::Disk && link.object.isEmpty())
        link.object = label;
}

} // namespace stallview::analysis
