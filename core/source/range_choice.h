#pragma once

#include "core/model/clock_time.h"

#include <functional>

namespace stallview::source {

/// Chooses a range of a trace once its start and end are known. The range may reach beyond those.
using RangeChoice = std::function<Result<TimeRange>(const TimeContext&)>;

/// From two texts for parseTime(). An empty one stands for the trace's start or end.
RangeChoice rangeBetween(const QString& from, const QString& to);

} // namespace stallview::source
