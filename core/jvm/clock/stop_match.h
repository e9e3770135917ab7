#pragma once

#include "core/model/jvm.h"
#include "core/model/trace.h"

namespace stallview::jvm {

/// How well a JVM's stops, moved by an offset, agree with the kernel trace.
struct StopMatch {
    Duration offset{};
    /// The stops that then lie in the trace, and those of them during which the JVM's stopping threads were awake.
    std::size_t compared = 0;
    std::size_t awake = 0;
    /// The negative natural logarithm of how likely chance is to agree as well; and the same without the best stop.
    double evidence = 0;
    double evidenceOfOthers = 0;
    /// The typical distance from a stop's edge to the kernel's.
    Duration error{};

    bool agrees() const { return compared > 0 && awake * 5 >= compared * 4; }
};

/// Compares stops with the bursts in which the threads that carry them out were awake.
class StopMatcher {
public:
    /// `resolution` is how far off a stop's timestamp may be.
    StopMatcher(const Trace& trace, std::span<const ThreadId> stoppers, const std::vector<JvmStop>& stops,
                Duration resolution);

    StopMatch at(Duration offset) const;
    /// The one offset, of those given, that agrees better than chance and than the others.
    std::optional<StopMatch> bestOf(std::span<const Duration> offsets) const;
    /// The same, of all offsets.
    std::optional<StopMatch> search() const;

private:
    StopMatch compare(Duration offset, std::size_t mostStops, bool givesUp) const;
    /// The distance to the nearest such edge of a burst, and the chance of being that near.
    std::pair<Duration, double> nearestEdge(Time time, Time TimeRange::*edge) const;

    TimeRange m_span;
    const std::vector<JvmStop>& m_stops;
    Duration m_resolution;
    Coverage m_awake;
    /// Where the trace does not say.
    Coverage m_unknown;
};

} // namespace stallview::jvm
