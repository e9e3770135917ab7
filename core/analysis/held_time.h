#pragma once

#include "core/analysis/hold_ups.h"

namespace stallview::analysis {

/// What held one thread during some ranges.
struct HeldTime {
    ThreadId thread = ThreadId::Unknown;
    /// In order and apart.
    std::vector<HoldUp> holdUps;
    /// How much time each nanosecond of them stands for. Above 1 they are evenly spaced moments.
    double scale = 1;

    Duration scaled(Duration time) const;
    Duration total() const;
    std::array<Duration, causeCount> timeByCause() const;
    std::vector<TimeRange> ranges() const;

    /// Keeps those with the value of `keyOf(holdUp)` that has the most time.
    template <class KeyOf>
    void keepLargest(KeyOf keyOf)
    {
        std::map<std::decay_t<decltype(keyOf(HoldUp()))>, Duration> byKey;
        for (const HoldUp& holdUp : holdUps)
            byKey[keyOf(holdUp)] += holdUp.range.length();
        if (byKey.size() < 2)
            return;
        const auto largest = largestFirst(byKey).front().first;
        std::erase_if(holdUps, [&](const HoldUp& holdUp) { return keyOf(holdUp) != largest; });
    }
};

/// The ranges are in order and apart. Where they hold very many states it looks at a thousand moments instead, so that
/// its time does not grow with theirs.
HeldTime heldTimeOf(const Trace& trace, ThreadId thread, std::span<const TimeRange> ranges, double scale = 1);

} // namespace stallview::analysis
