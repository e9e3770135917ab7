#include "core/analysis/totals.h"

namespace stallview {

std::vector<ThreadTotals> threadTotals(const Trace& trace, TimeRange range)
{
    std::vector<ThreadTotals> result;
    for (std::size_t i = 0; i < trace.threads.size(); ++i) {
        const Track& states = trace.threads[i].states;
        if (states.span().overlaps(range) || range.contains(states.span().begin))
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

} // namespace stallview
