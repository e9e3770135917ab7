#include "core/analysis/blocked_stack.h"

#include "core/model/java_events.h"

namespace stallview::analysis {
namespace {

StackId sampledStack(const Trace& trace, ThreadId thread, Time time)
{
    for (const SampleSet& set : trace.sampleSets) {
        if (set.kind != SampleSet::Kind::OffCpu)
            continue;
        for (std::size_t i = set.samples.firstFrom(time); i < set.samples.size() && set.samples[i].time == time; ++i) {
            if (set.samples[i].thread == thread && set.samples[i].stack != StackId::None)
                return set.samples[i].stack;
        }
    }
    return StackId::None;
}

/// Any other span's stack, such as a request's, tells where it was recorded and not where its thread waited.
bool isWaitWithStack(const Span& span)
{
    return span.stack != StackId::None && (isWait(span.category) || span.category == Category::AllocationStall);
}

StackId stackOfWait(const SpanLane& lane, TimeRange blocked)
{
    StackId innermost = StackId::None;
    for (const SpanLevel& level : lane.levels) {
        // A JVM's clock is only fitted to the kernel's, so the ends may be a little off.
        const Span* span = level.at(blocked.begin + blocked.length() / 2);
        if (span && isWaitWithStack(*span) && span->range.clippedTo(blocked).length() > blocked.length() / 2)
            innermost = span->stack;
    }
    return innermost;
}

std::vector<NameId> callsAround(const SpanLane& lane, TimeRange blocked)
{
    std::vector<NameId> frames;
    for (const SpanLevel& level : lane.levels) {
        const Span* span = level.at(blocked.begin);
        if (!span || span->range.end < blocked.end)
            break;
        frames.push_back(span->name);
    }
    return frames;
}

} // namespace

StackId recordedStackOfWait(const Trace& trace, ThreadId thread, TimeRange blocked)
{
    for (const LaneId id : trace.thread(thread).lanes) {
        const SpanLane* const lane = trace.lane(id).spans();
        if (const StackId stack = lane ? stackOfWait(*lane, blocked) : StackId::None; stack != StackId::None)
            return stack;
    }
    return sampledStack(trace, thread, blocked.begin);
}

std::vector<NameId> blockedStack(const Trace& trace, ThreadId thread, TimeRange blocked)
{
    if (const StackId stack = recordedStackOfWait(trace, thread, blocked); stack != StackId::None)
        return trace.stacks.frames(stack);
    std::vector<NameId> calls;
    for (const LaneId id : trace.thread(thread).lanes) {
        const Lane& lane = trace.lane(id);
        if (lane.spans() && lane.info.content == LaneInfo::Content::Calls && calls.empty())
            calls = callsAround(*lane.spans(), blocked);
    }
    return calls;
}

} // namespace stallview::analysis
