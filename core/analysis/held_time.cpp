#include "core/analysis/held_time.h"

#include "core/analysis/hot_function.h"
#include "core/analysis/java_hold_ups.h"

#include <cmath>

namespace stallview::analysis {

Duration HeldTime::scaled(Duration time) const
{
    return scale == 1 ? time : Duration(std::llround(double(time.count()) * scale));
}

Duration HeldTime::total() const
{
    Duration sum{};
    for (const HoldUp& holdUp : holdUps)
        sum += holdUp.range.length();
    return scaled(sum);
}

std::array<Duration, causeCount> HeldTime::timeByCause() const
{
    std::array<Duration, causeCount> times{};
    for (const HoldUp& holdUp : holdUps)
        times[indexOf(holdUp.cause)] += holdUp.range.length();
    for (Duration& time : times)
        time = scaled(time);
    return times;
}

std::vector<TimeRange> HeldTime::ranges() const
{
    std::vector<TimeRange> joined;
    for (const HoldUp& holdUp : holdUps)
        appendJoined(joined, holdUp.range);
    return joined;
}

HeldTime heldTimeOf(const Trace& trace, ThreadId thread, std::span<const TimeRange> ranges, double scale)
{
    constexpr std::size_t mostHoldUps = 8'000;
    constexpr std::int64_t moments = 1000;
    HeldTime held{thread, {}, scale};
    HoldUpReader reader(trace, thread);
    const auto reads = [&](const TimeRange& range) { return reader.read(range, held.holdUps, mostHoldUps); };
    if (std::ranges::all_of(ranges, reads)) {
        addJavaEvidence(trace, held);
        return held;
    }
    held.holdUps.clear();
    std::ranges::for_each(evenMoments(ranges, moments), reads);
    Duration total{};
    for (const TimeRange& range : ranges)
        total += range.length();
    held.scale *= double(total.count()) / double(moments);
    addJavaEvidence(trace, held);
    return held;
}

} // namespace stallview::analysis
