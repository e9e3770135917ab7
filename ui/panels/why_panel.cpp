#include "ui/panels/why_panel.h"

#include "core/analysis/pause_causes.h"
#include "core/analysis/why.h"
#include "core/model/text.h"
#include "ui/panels/parts/explanation_view.h"
#include "ui/row_items.h"
#include "ui/timeline/proof.h"

namespace stallview::ui {
namespace {

/// Empty unless the place is just one span.
QString nameOfSpanAt(const Trace& trace, const report::Place& place)
{
    if (indexOf(place.lane) >= trace.lanes.size() || !trace.lane(place.lane).spans())
        return {};
    const std::span<const SpanLevel> levels = levelsOf(trace, RowId::ofSpans(place.lane, place.level, true));
    for (std::size_t level = 0; level < levels.size(); ++level) {
        const Span* span = spanNear(levels.subspan(level, 1), place.range->begin);
        if (span && span->range == place.range)
            return trace.name(span->name);
    }
    return {};
}

std::optional<analysis::Explanation> explainPlace(const Trace& trace, const report::Place& place,
                                                  const std::stop_token& stop)
{
    if (!place.range || place.range->empty())
        return std::nullopt;
    if (indexOf(place.thread) < trace.threads.size())
        return analysis::explain(trace, place.thread, *place.range, nameOfSpanAt(trace, place), stop);
    if (place.cpu != CpuId::Unknown)
        return std::nullopt;
    // On no thread's row, it can only be about a JVM's stop, which then takes most of the range.
    const std::vector<analysis::StopCause> stops = analysis::stopCauses(trace, *place.range, stop);
    const auto fills = [&](const analysis::StopCause& each) {
        return each.stop->range.overlaps(*place.range) && 2 * each.stop->range.length() >= place.range->length();
    };
    const auto found = std::ranges::find_if(stops, fills);
    return found == stops.end() ? std::nullopt : std::optional(analysis::explain(trace, *found));
}

} // namespace

WhyPanel::WhyPanel(ViewState& view) : Panel(view, "Why?", Qt::BottomDockWidgetArea)
{
    connect(&view, &ViewState::selectedRangeChanged, this, [this] { m_isRangeNewest = true; });
    connect(&view, &ViewState::timeCursorChanged, this, [this] { m_isRangeNewest = false; });
    // A reload may number the threads anew.
    connect(&view, &ViewState::traceChanged, this, [this, wasWhole = false](bool isSameRecording) mutable {
        const TracePtr& trace = this->view().trace();
        if (std::exchange(wasWhole, trace && !trace->loadedUntil) || !isSameRecording)
            m_place = {};
    });
}

report::Place WhyPanel::selectedPlace() const
{
    const SelectedState state = view().selectedState().value_or(SelectedState{RowId::of(CpuId::Unknown)});
    report::Place place{view().markedRange() ? view().markedRange() : state.range, view().selectedThread(),
                        state.row.cpu(), state.row.lane(), state.row.level};
    // A click on a state inside the selected range only says whose range it is.
    const std::optional<TimeRange>& range = view().selectedRange();
    const bool picksThread = range && state.range && state.row.shape == RowId::Shape::Thread && !view().markedRange() &&
                             state.range->overlaps(*range);
    if (range && (m_isRangeNewest || picksThread || !place.range))
        place.range = range;
    return place;
}

void WhyPanel::ask(const report::Place& place)
{
    m_place = place;
    m_isNewQuestion = true;
    invalidate();
}

QWidget* WhyPanel::createContent()
{
    m_explanation = new ExplanationView(view());
    connect(m_explanation, &ExplanationView::linkChosen, this, &WhyPanel::raise);
    setMainControl(m_explanation);
    return m_explanation;
}

void WhyPanel::refresh()
{
    if (view().trace()->loadedUntil)
        return showNotLoaded();
    const auto answer = [place = m_place](const Trace& trace, TimeRange, const std::stop_token& stop) {
        return explainPlace(trace, place, stop);
    };
    analyse(answer, [this](std::optional<analysis::Explanation> explanation) {
        if (!explanation)
            return showEmpty("Why did what take so long?",
                             "Click a span, a pause or a thread's state, or drag a range along a thread's row. Then "
                             "press Y.");
        m_answer = std::move(*explanation);
        m_explanation->present(*view().trace(), m_answer);
        if (std::exchange(m_isNewQuestion, false))
            raise();
    });
}

void WhyPanel::raise()
{
    raiseExplanation(view(), m_answer, m_answer.subject + ", " + formatDuration(m_answer.range.length()),
                     m_answer.sentence);
}

} // namespace stallview::ui
