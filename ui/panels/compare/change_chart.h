#pragma once

#include "core/analysis/comparison.h"

namespace stallview::ui {

class Chart;

/// The two sides' distributions over each other, on one scale. What has no cases with a length gets a bar for each
/// side's value. The chart needs no window, and its view no trace.
void plotChange(Chart& chart, const analysis::Change& change);

} // namespace stallview::ui
