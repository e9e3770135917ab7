#pragma once

#include "core/model/jvm_events.h"

namespace stallview::jvm {

/// The statistic that a HotSpot phase's time belongs to. Flight recordings and logs use the same names.
std::optional<GcStatistic> statisticOfPhase(const QString& name);

} // namespace stallview::jvm
