#include "core/jvm/clock/stop_match.h"

#include "core/jvm/recording.h"

#include <cmath>
#include <numeric>

namespace stallview::jvm {
namespace {

/// Threads hand a stop's work to each other, and the VM Thread naps while it waits for the application's.
constexpr Duration burstGap = 1500us;

Coverage unionOfRanges(std::vector<TimeRange> ranges, Duration bridging)
{
    std::sort(ranges.begin(), ranges.end(), [](TimeRange left, TimeRange right) { return left.begin < right.begin; });
    Coverage coverage;
    for (TimeRange range : ranges) {
        if (!coverage.ranges().empty() && range.begin - coverage.ranges().back().end < bridging)
            range.begin = std::min(range.begin, coverage.ranges().back().end);
        coverage.add(range);
    }
    return coverage;
}

/// Each of `count` chances is uniform if there is no relation, so that `surprise`, the sum of their negative
/// logarithms, is gamma distributed. This is Chernoff's bound on the logarithm of its tail.
double evidenceOf(double surprise, std::size_t count)
{
    const auto expected = static_cast<double>(count);
    return count == 0 || surprise <= expected ? 0 : surprise - expected - expected * std::log(surprise / expected);
}

/// The positions of up to `count` of the longest.
template <class Length>
std::vector<std::size_t> longestFew(std::size_t size, std::size_t count, Length length)
{
    std::vector<std::size_t> order(size);
    std::iota(order.begin(), order.end(), 0);
    const auto cut = order.begin() + static_cast<std::ptrdiff_t>(std::min(size, count));
    std::partial_sort(order.begin(), cut, order.end(),
                      [&](std::size_t left, std::size_t right) { return length(left) > length(right); });
    order.erase(cut, order.end());
    return order;
}

} // namespace

StopMatcher::StopMatcher(const Trace& trace, std::span<const ThreadId> stoppers, const std::vector<JvmStop>& stops,
                         Duration resolution)
    : m_span(trace.extent), m_stops(stops), m_resolution(std::max<Duration>(resolution, 200us))
{
    std::vector<TimeRange> awake;
    std::vector<TimeRange> unknown;
    for (const ThreadId id : stoppers) {
        bool hasEvidence = false;
        trace.thread(id).states.forEach(trace.extent, [&](const Interval& interval) {
            const bool isUnknown = interval.state() == State::Unknown;
            // Until its first event a thread is unknown only because it sleeps.
            if (isUnknown && hasEvidence)
                unknown.push_back(interval.range);
            hasEvidence |= !isUnknown;
            if (isUnknown || (interval.state() == State::Blocked &&
                              trace.activity(interval.label).reason != Reason::Uninterruptible))
                return true;
            appendJoined(awake, interval.range, burstGap - 1ns);
            return true;
        });
    }
    m_awake = unionOfRanges(std::move(awake), burstGap);
    m_unknown = unionOfRanges(std::move(unknown), 0ns);
}

std::pair<Duration, double> StopMatcher::nearestEdge(Time time, Time TimeRange::*edge) const
{
    const std::vector<TimeRange>& bursts = m_awake.ranges();
    const auto next =
        std::partition_point(bursts.begin(), bursts.end(), [&](const TimeRange& burst) { return burst.*edge < time; });
    const Time before = next == bursts.begin() ? m_span.begin : (*(next - 1)).*edge;
    const Time after = next == bursts.end() ? m_span.end : (*next).*edge;
    const bool nearerBefore = next == bursts.end() || (next != bursts.begin() && time - before < after - time);
    const Duration distance = std::chrono::abs(nearerBefore ? time - before : after - time);
    // By chance a time falls anywhere between its two neighbours, however the bursts cluster.
    return {distance,
            std::min(1.0, 2 * toSeconds(std::max(distance, m_resolution)) / toSeconds(std::max(after - before, 1ns)))};
}

StopMatch StopMatcher::compare(Duration offset, std::size_t mostStops, bool givesUp) const
{
    StopMatch match{offset};
    double surprise = 0;
    double largestSurprise = 0;
    std::vector<Duration> errors;
    const std::span<const JvmStop> stops = eventsOverlapping(m_stops, shifted(m_span, -offset));
    const std::size_t stride = stops.size() / mostStops + 1;
    for (std::size_t i = 0; i < stops.size(); i += stride) {
        const TimeRange range = shifted(stops[i].range, offset);
        const TimeRange blurred = widened(range, 2 * m_resolution);
        if (blurred.begin < m_span.begin || blurred.end > m_span.end || m_unknown.within(blurred) > 0ns)
            continue;
        ++match.compared;
        // While threads are slow to stop, the VM Thread mostly sleeps.
        if (m_awake.within(blurred) <= (range.length() - stops[i].timeToSafepoint.value_or(0ns)) / 3) {
            if (givesUp && (match.compared - match.awake) * 3 > match.compared + 3)
                return {offset};
            continue;
        }
        ++match.awake;
        // A pause lacks its safepoint's beginning, so only one edge need agree. Both together bear out the length.
        const auto begin = nearestEdge(range.begin, &TimeRange::begin);
        const auto end = nearestEdge(range.end, &TimeRange::end);
        const double ofPlace = -std::log(std::min({1.0, 2 * begin.second, 2 * end.second}));
        const double lengthError =
            toSeconds(std::max({begin.first, end.first, m_resolution})) / toSeconds(std::max(range.length(), 1ns));
        surprise += ofPlace - std::log(std::min(1.0, 10 * lengthError));
        largestSurprise = std::max(largestSurprise, ofPlace);
        errors.push_back(std::min(begin.first, end.first));
    }
    if (!errors.empty()) {
        match.error = medianOf(std::move(errors));
        match.evidence = evidenceOf(surprise, match.compared);
        match.evidenceOfOthers = evidenceOf(surprise - largestSurprise, match.compared - 1);
    }
    return match;
}

StopMatch StopMatcher::at(Duration offset) const
{
    return compare(offset, 1000, false);
}

std::optional<StopMatch> StopMatcher::bestOf(std::span<const Duration> offsets) const
{
    std::vector<StopMatch> matches;
    std::size_t tried = 0;
    for (const Duration offset : offsets) {
        tried += eventsOverlapping(m_stops, shifted(m_span, -offset)).empty() ? 0 : 1;
        if (const StopMatch match = compare(offset, 100, true); match.agrees())
            matches.push_back(match);
    }
    const auto best =
        std::max_element(matches.begin(), matches.end(),
                         [](const StopMatch& left, const StopMatch& right) { return left.evidence < right.evidence; });
    if (best == matches.end() || best->evidence < std::log(static_cast<double>(tried)) + 1)
        return std::nullopt;
    // A JVM that stops like clockwork fits at many offsets.
    const bool hasRival = std::any_of(matches.begin(), matches.end(), [&](const StopMatch& other) {
        return std::chrono::abs(other.offset - best->offset) > 50ms + 4 * best->error &&
               other.evidence > 0.7 * best->evidence;
    });
    return hasRival ? std::nullopt : std::optional(at(best->offset));
}

std::optional<StopMatch> StopMatcher::search() const
{
    // Either side may be the shorter, so each side's longest are tried against all of the other's of like length.
    constexpr std::size_t anchors = 12;
    constexpr std::size_t mostOffsets = 400'000;
    const std::vector<TimeRange>& bursts = m_awake.ranges();
    std::vector<Duration> offsets;
    const auto offer = [&](TimeRange burst, TimeRange stop) {
        if (offsets.size() < mostOffsets && stop.length() < burst.length() * 3 / 2 + 2ms &&
            burst.length() < stop.length() * 2 + 10ms) {
            offsets.push_back(burst.begin - stop.begin);
            offsets.push_back(burst.end - stop.end);
        }
    };
    for (const std::size_t burst :
         longestFew(bursts.size(), anchors, [&](std::size_t i) { return bursts[i].length(); })) {
        for (const JvmStop& stop : m_stops)
            offer(bursts[burst], stop.range);
    }
    for (const std::size_t stop :
         longestFew(m_stops.size(), anchors, [&](std::size_t i) { return m_stops[i].range.length(); })) {
        for (const TimeRange burst : bursts)
            offer(burst, m_stops[stop].range);
    }
    std::sort(offsets.begin(), offsets.end());
    offsets.erase(std::unique(offsets.begin(), offsets.end()), offsets.end());
    // Each offset was chosen to make one stop agree, so that one proves nothing.
    const std::optional<StopMatch> best = bestOf(offsets);
    const bool isProven =
        best && best->compared >= 3 && best->evidenceOfOthers > std::log(static_cast<double>(offsets.size())) + 2;
    return isProven ? best : std::nullopt;
}

} // namespace stallview::jvm
