#pragma once

#include "core/analysis/charges.h"
#include "core/analysis/stop_crew.h"

namespace stallview {

/// Shares out each moment of the stop among the threads that it then waited for. The crew must have a leader.
ChargeShares accountFor(const JvmProcess& process, const JvmStop& stop, const StopCrew& crew);

} // namespace stallview
