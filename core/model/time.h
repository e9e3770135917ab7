#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <vector>

namespace stallview {

using namespace std::chrono_literals;

using Duration = std::chrono::nanoseconds;

/// Nanoseconds since the epoch. Subtract an origin before converting to double, which would round to 256 ns.
using Time = std::chrono::sys_time<Duration>;

constexpr Time timeFromNs(std::int64_t epochNs)
{
    return Time(Duration(epochNs));
}

constexpr std::int64_t toNs(Time time)
{
    return time.time_since_epoch().count();
}

constexpr double toSeconds(Duration duration)
{
    return std::chrono::duration<double>(duration).count();
}

/// Half-open: [begin, end).
struct TimeRange {
    Time begin;
    Time end;

    constexpr Duration length() const { return end - begin; }
    constexpr bool empty() const { return end <= begin; }
    constexpr bool contains(Time time) const { return begin <= time && time < end; }
    constexpr bool overlaps(TimeRange other) const { return begin < other.end && other.begin < end; }

    /// The common part. Its length is zero, never negative, when there is none.
    constexpr TimeRange clippedTo(TimeRange other) const
    {
        const Time from = std::max(begin, other.begin);
        return {from, std::max(from, std::min(end, other.end))};
    }

    /// The smallest range that holds both. An empty range adds nothing.
    constexpr TimeRange united(TimeRange other) const
    {
        if (empty() || other.empty())
            return empty() ? other : *this;
        return {std::min(begin, other.begin), std::max(end, other.end)};
    }

    bool operator==(const TimeRange&) const = default;
};

/// Adds the range, or else widens the last one if the new one begins in it or at most `slack` after it.
inline void appendJoined(std::vector<TimeRange>& ranges, TimeRange range, Duration slack = 0ns)
{
    if (!ranges.empty() && ranges.back().begin <= range.begin && range.begin - slack <= ranges.back().end)
        ranges.back().end = std::max(ranges.back().end, range.end);
    else
        ranges.push_back(range);
}

/// The first moment, from the time on, that lies in one of the ranges, or else the maximum. They are sorted and apart.
inline Time firstMomentIn(const std::vector<TimeRange>& ranges, Time from)
{
    const auto next = std::ranges::upper_bound(ranges, from, {}, &TimeRange::end);
    return next == ranges.end() ? Time::max() : std::max(next->begin, from);
}

} // namespace stallview
