#pragma once

#include "core/analysis/critical_path.h"

namespace stallview::analysis {

/// When the wake-up that ended this whole wait lay with a kernel helper, in time order. A disk's answer may pass
/// through an interrupt's thread and then through ksoftirqd.
std::vector<PathStay> helperTurnsIn(const Trace& trace, const PathSegment& blocked);

} // namespace stallview::analysis
