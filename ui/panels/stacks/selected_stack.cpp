#include "ui/panels/stacks/selected_stack.h"

#include "core/analysis/blocked_stack.h"
#include "ui/row_items.h"

namespace stallview::ui {

SelectedStack selectedStack(const ViewState& view)
{
    const std::optional<SelectedState>& selected = view.selectedState();
    if (!view.trace() || !selected || !selected->range)
        return {};
    const Trace& trace = *view.trace();
    const TimeRange range = *selected->range;
    if (selected->row.shape == RowId::Shape::Spans) {
        // As for the span's other facts, the cursor tells apart those that begin together.
        const Time cursor = view.timeCursor().value_or(Time());
        const Span* span = spanNear(levelsOf(trace, selected->row), range.contains(cursor) ? cursor : range.begin);
        return span ? SelectedStack{"Stack", trace.stacks.frames(span->stack)} : SelectedStack();
    }
    const ThreadId thread = selected->row.thread();
    if (!isThread(thread) || !trace.thread(thread).hasStates())
        return {};
    const StateTotals totals = trace.thread(thread).states.totals(range);
    if (totals[State::Blocked] == range.length())
        return {"Blocked in", analysis::blockedStack(trace, thread, range)};
    if (totals[State::WaitCpu] == range.length())
        return {"Waiting for a CPU in", analysis::blockedStack(trace, thread, range)};
    return {};
}

} // namespace stallview::ui
