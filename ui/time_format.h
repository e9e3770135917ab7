#pragma once

#include "core/model/time.h"

#include <QString>

namespace stallview::ui {

enum class TimeMode : std::uint8_t { Relative, Local, Utc };

/// "1.500000000 s" from the origin, or a time of day such as "14:03:22.500000000".
QString formatTime(Time time, Time origin, TimeMode mode, int decimals = 9);

/// "2025-03-01 14:03:22 UTC". The date is local for TimeMode::Local only.
QString formatDate(Time time, TimeMode mode);

} // namespace stallview::ui
