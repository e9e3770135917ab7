#include "core/analysis/totals.h"

namespace stallview::analysis {
namespace {

/// For a thread without states, whose life is not known: whether it did anything in the range, if it ever did.
bool showsIn(const Trace& trace, const Thread& thread, TimeRange range)
{
    // An instant at the trace's end is part of it.
    range.end += range.end == trace.extent.end ? 1ns : 0ns;
    return thread.lanes.empty() || std::ranges::any_of(thread.lanes, [&](LaneId id) {
               const SpanLane* lane = trace.lane(id).spans();
               return !lane || std::ranges::any_of(lane->outermostFrom(0), [&](const SpanLevel& level) {
                   return level.totals(range).count > 0;
               });
           });
}

} // namespace

std::vector<ThreadTotals> threadTotals(const Trace& trace, TimeRange range)
{
    std::vector<ThreadTotals> result;
    for (std::size_t i = 0; i < trace.threads.size(); ++i) {
        const Track& states = trace.threads[i].states;
        if (!trace.threads[i].hasStates()) {
            if (showsIn(trace, trace.threads[i], range))
                result.push_back({static_cast<ThreadId>(i)});
        } else if (states.extent().overlaps(range) || range.contains(states.extent().begin))
            result.push_back({static_cast<ThreadId>(i), states.totals(range)});
    }
    std::ranges::stable_sort(result, std::greater(), [](const ThreadTotals& each) { return each.time.onCpu(); });
    return result;
}

std::vector<StateTotals> cpuTotals(const Trace& trace, TimeRange range)
{
    std::vector<StateTotals> result;
    result.reserve(trace.cpus.size());
    for (const Cpu& cpu : trace.cpus)
        result.push_back(cpu.states.totals(range));
    return result;
}

} // namespace stallview::analysis
