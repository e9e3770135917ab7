#pragma once

#include "core/analysis/jvm_series.h"

namespace stallview::ui {

class Chart;

void plotCompileActivity(Chart& chart, const analysis::JvmScope& scope,
                         const std::vector<analysis::CompileBin>& activity);
/// For a recording that has only the JVM's cumulative counters.
void plotCompilerCounters(Chart& chart, const analysis::JvmScope& scope);

} // namespace stallview::ui
