#pragma once

#include "core/model/trace.h"

#include <span>

namespace stallview::analysis {

struct EventRate {
    TimeRange range;
    std::uint64_t events = 0;

    double perSecond() const { return static_cast<double>(events) / toSeconds(range.length()); }
};

/// How many of the tracer's events lie in neighbouring stretches that cover the ascending edges, as far as the trace
/// does. It decodes nothing, so each edge moves to the time of a 1,024th event, and stretches are longer where events
/// are few.
std::vector<EventRate> eventRates(const Trace& trace, std::span<const Time> edges);

} // namespace stallview::analysis
