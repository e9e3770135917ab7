#pragma once

#include "ui/time_format.h"

#include <vector>

namespace stallview::ui {

/// The marks of a ruler or of a chart's time axis.
struct Ticks {
    std::vector<Time> times;
    Duration step{};
    /// A round part of the step, for unlabelled marks.
    Duration minorStep{};
    /// How many decimals of a second tell them apart.
    int decimals = 0;
    Time origin;
    TimeMode mode = TimeMode::Relative;

    /// Whether the tick is at midnight, and so is labelled with its date.
    bool beginsDay(Time time) const;
    /// No longer than the step needs: "1.5 s", "2 h 30 min", "03:00", "Wed 11 Mar".
    QString label(Time time) const;
};

/// Round times in the range, at least `spacing` apart: round from the origin, or round times of day.
Ticks ticksIn(TimeRange range, Duration spacing, Time origin, TimeMode mode);

/// The closest ticks whose labels have room, where ten characters are as wide as so much time.
Ticks ticksFitting(TimeRange range, Duration tenCharacters, Time origin, TimeMode mode);

} // namespace stallview::ui
