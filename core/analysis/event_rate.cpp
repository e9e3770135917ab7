#include "core/analysis/event_rate.h"

namespace stallview::analysis {

std::vector<EventRate> eventRates(const Trace& trace, std::span<const Time> edges)
{
    const Column<Time>& times = trace.eventTimes;
    std::vector<EventRate> rates;
    if (times.size() == 0 || edges.empty())
        return rates;
    const auto timeOf = [&](std::size_t i) {
        return i < times.size() ? times[i] : trace.loadedUntil.value_or(trace.extent.end);
    };
    const auto eventsBefore = [&](std::size_t i) {
        return std::min<std::uint64_t>(i * Trace::eventTimeStep, trace.events);
    };
    std::size_t from = 0;
    while (from + 1 < times.size() && times[from + 1] <= edges.front())
        ++from;
    std::size_t to = from;
    for (const Time edge : edges.subspan(1)) {
        while (to < times.size() && timeOf(to) < edge)
            ++to;
        if (timeOf(to) > timeOf(from)) {
            rates.push_back({{timeOf(from), timeOf(to)}, eventsBefore(to) - eventsBefore(from)});
            from = to;
        }
    }
    // Events at the very end of the trace begin no stretch of their own.
    if (!rates.empty() && rates.back().range.end == timeOf(times.size()))
        rates.back().events += trace.events - eventsBefore(from);
    return rates;
}

} // namespace stallview::analysis
