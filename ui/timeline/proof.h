#pragma once

#include "core/analysis/pause_causes.h"
#include "ui/timeline/row_model.h"

#include <functional>

// What shows a finding or a pause on the timeline: in the window, in an exported picture and in a report.

namespace stallview::ui {

/// Brings the victim and the rest of its chain to the top of the timeline, under the sentence, and draws the links.
void raiseExplanation(ViewState& view, const analysis::Explanation& explanation, const QString& title,
                      const QString& sentence);
/// The same for a finding's worst case.
void raiseFinding(ViewState& view, const analysis::Finding& finding);
/// False for one of a JVM whose clock is not placed.
bool liesOnTimeline(const Trace& trace, const analysis::Finding& finding);
/// Raises the finding, and goes to one of its cases.
void showFinding(ViewState& view, const analysis::Finding& finding, TimeRange which);

struct ExplainedPause {
    const Jvm* jvm = nullptr;
    /// The threads to blame that took no part in it, the worst first.
    std::vector<ThreadId> outsiders;
    std::vector<analysis::StopThread> threads;
    /// Without a kernel trace it has no shares and no chain.
    analysis::Explanation why;
};

ExplainedPause explainPause(const Trace& trace, const analysis::StopCause& stop);
void raisePause(ViewState& view, const ExplainedPause& pause);
/// Raises the pause, and goes to it.
void showPause(ViewState& view, const ExplainedPause& pause);

/// The top-level headings that are wanted, each with its rows. The bookmarks' row comes too while one is in view.
std::vector<std::span<const Row>> sectionsOf(const RowModel& model, const std::function<bool(RowId heading)>& isWanted);
/// The pinned and raised rows, and those of their context.
std::vector<std::span<const Row>> proofRows(const RowModel& model);

} // namespace stallview::ui
