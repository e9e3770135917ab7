#pragma once

#include "core/analysis/comparison.h"
#include "core/analysis/gc_summary.h"
#include "core/analysis/jit_summary.h"
#include "core/analysis/memory_summary.h"
#include "ui/panels/jvm/gc_charts.h"
#include "ui/panels/stacks/flame_graph.h"
#include "ui/timeline/proof.h"

#include <stop_token>

namespace stallview::ui {

struct ReportRequest {
    TracePtr trace;
    TimeRange range;
    load::Bookmarks bookmarks;
    /// As for ViewState::setTimeMode().
    std::optional<TimeMode> timeMode;
    std::optional<analysis::ComparedSides> compared;
};

bool isWholeRecording(const ReportRequest& request);

struct ReportedJvm {
    GcSeries series;
    analysis::GcSummary gc;
    analysis::MemorySummary memory;
    analysis::JitSummary jit;
    std::vector<analysis::CompileBin> compileActivity;
};

struct ReportedComparison {
    analysis::ComparedSides sides;
    analysis::Comparison result;
    std::vector<FlameGraph> flames;
};

/// All that a report tells, which is what takes the time to find.
struct ReportContent {
    ReportRequest request;
    analysis::Findings findings;
    std::vector<analysis::StopCause> longestStops;
    std::optional<ExplainedPause> longestPause;
    /// Of many JVMs, those that stood still the most.
    std::vector<ReportedJvm> jvms;
    std::optional<ReportedComparison> comparison;
};

/// May run on any thread. After a stop request the result is of no use.
ReportContent gatherReport(const ReportRequest& request, const std::stop_token& stop = {});

/// Why a report may not be saved under that name, if it may not.
[[nodiscard]] std::optional<Error> refusedReportPath(const QString& path, const ReportRequest& request);
/// Draws the pictures, so it must run on the UI thread. They are in the light theme, whichever the window has.
[[nodiscard]] std::optional<Error> saveReport(const QString& path, const ReportContent& content);

} // namespace stallview::ui
