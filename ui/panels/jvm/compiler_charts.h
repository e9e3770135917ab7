#pragma once

#include "core/analysis/jvm_series.h"

namespace stallview {

class Chart;

void plotCompileActivity(Chart& chart, const JvmScope& scope, const std::vector<CompileSlice>& activity);
/// For a recording that has only the JVM's cumulative counters.
void plotCompilerCounters(Chart& chart, const JvmScope& scope);

} // namespace stallview
