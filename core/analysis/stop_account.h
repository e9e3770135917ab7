#pragma once

#include "core/analysis/charges.h"
#include "core/analysis/stop_participants.h"

namespace stallview::analysis {

/// Shares out each moment of the stop among the threads that it then waited for. One of them must lead.
ChargeShares accountFor(const JvmProcess& process, const JvmStop& stop, const StopParticipants& participants);

} // namespace stallview::analysis
