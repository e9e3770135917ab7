#pragma once

#include "core/model/clock_time.h"

#include <QString>

namespace stallview::ui {

enum class TimeMode : std::uint8_t { Relative, Local, Utc };

/// Local for TimeMode::Local only.
TimeZone zoneOf(TimeMode mode);

/// "1.500000000 s" from the origin, or a time of day such as "14:03:22.500000000".
QString formatTime(Time time, Time origin, TimeMode mode, int decimals = 9);

} // namespace stallview::ui
