#pragma once

#include "core/analysis/habit.h"

#include <stop_token>

namespace stallview::analysis {

/// The program's own spans that took far longer than their like: those with the same name and, where a field such as
/// `kind` tells quick ones from slow ones, the same value of it. Waits and function calls are left out.
std::vector<SlowCase> slowSpans(const Trace& trace, TimeRange range, const std::stop_token& stop = {});

} // namespace stallview::analysis
