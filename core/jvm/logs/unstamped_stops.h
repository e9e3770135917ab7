#pragma once

#include "core/jvm/logs/log_text.h"
#include "core/model/jvm_events.h"

#include <vector>

namespace stallview::jvm {

/// Until late in JDK 7, the lines about stopped time had no stamp. Such a stop's length is exact, but its time follows
/// only from the stamped events around it, and from the "Application time" lines if there are any.
class UnstampedStops {
public:
    /// The application ran for this long since the last stop.
    void noteRunningTime(Duration time) { m_ran = time; }
    void add(const StoppedTime& stop);

    /// Adds a stop whose time is known, after those that were waiting for it.
    void addPlaced(std::vector<JvmStop>& stops, const StoppedTime& stop, Time end);
    /// Adds those that still wait at the end of a run, whose last stamp was `last`.
    void finish(std::vector<JvmStop>& stops, Time last);

private:
    struct Waiting {
        Duration ranBefore{};
        StoppedTime stop;
    };

    void placeBefore(std::vector<JvmStop>& stops, Time until);
    /// Lays them out in turn, with `gapFor(ranBefore)` in front of each.
    template <class Gap>
    void placeFrom(std::vector<JvmStop>& stops, Time time, Gap gapFor);

    std::vector<Waiting> m_waiting;
    Duration m_ran{};
};

} // namespace stallview::jvm
