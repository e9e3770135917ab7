#pragma once

#include "core/analysis/jit_summary.h"
#include "core/analysis/jvm_series.h"

namespace stallview::ui {

class Chart;

inline constexpr std::size_t compileChartBins = 80;

bool hasCompilerData(const Jvm& jvm);
/// The activity or, for a recording without compilations, the JVM's cumulative counters.
void plotCompiler(Chart& chart, const analysis::JvmScope& scope, const analysis::JitSummary& summary,
                  const std::vector<analysis::CompileBin>& activity);

} // namespace stallview::ui
