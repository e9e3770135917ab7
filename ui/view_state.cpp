#include "ui/view_state.h"

#include "core/model/jvm.h"
#include "ui/row_items.h"

#include <algorithm>
#include <utility>

namespace stallview {
namespace {

/// Whether the row means the same in both traces.
bool rowSurvives(RowId row, const Trace& before, const Trace& after)
{
    if (row.kind == RowId::Kind::Thread || row.kind == RowId::Kind::Process) {
        return row.index < after.threads.size() &&
               after.threads[row.index].states.span().begin == before.threads[row.index].states.span().begin;
    }
    if (row.kind == RowId::Kind::Cpu)
        return row.index < after.cpus.size() && after.cpus[row.index].number == before.cpus[row.index].number;
    if (row.isOfJvm() && row.jvm() >= after.jvms.size())
        return false;
    if (row.kind == RowId::Kind::JvmThread && row.jvmThread() >= after.jvms[row.jvm()]->threads.size())
        return false;
    return !row.isOfJvm() || after.jvms[row.jvm()]->clock.isPlaced();
}

} // namespace

TimeRange fitInto(TimeRange wanted, TimeRange span)
{
    const Duration whole = std::max(span.length(), ViewState::shortestView);
    const Duration length = std::clamp(wanted.length(), ViewState::shortestView, whole);
    const Time begin = std::clamp(wanted.begin, span.begin, span.begin + whole - length);
    return {begin, begin + length};
}

void ViewState::setTrace(TracePtr trace)
{
    m_trace = std::move(trace);
    m_visible = m_trace ? fitInto(m_trace->span, m_trace->span) : TimeRange();
    m_earlierViews.clear();
    m_laterViews.clear();
    m_sinceGesture.invalidate();
    m_selectedRange = m_markedRange = m_activeRange = std::nullopt;
    m_selectedState.reset();
    m_timeCursor.reset();
    m_filter.clear();
    m_pinned.clear();
    m_raised = {};
    m_overlay.clear();
    m_bookmarks.clear();
    emit traceChanged(false);
    emit visibleRangeChanged();
}

void ViewState::updateTrace(TracePtr trace)
{
    if (!m_trace || !trace) {
        setTrace(std::move(trace));
        return;
    }
    const TracePtr before = std::exchange(m_trace, std::move(trace));
    const auto isGone = [&](RowId row) { return !rowSurvives(row, *before, *m_trace); };
    std::erase_if(m_pinned, isGone);
    std::erase_if(m_raised.threads, [&](ThreadId thread) { return isGone(RowId::of(thread)); });
    std::erase_if(m_overlay, [&](const OverlaySegment& segment) { return isGone(RowId::of(segment.thread)); });
    if (m_selectedState && isGone(m_selectedState->row))
        m_selectedState.reset();
    const bool showedAll = m_visible.length() >= before->span.length();
    m_visible = fitInto(showedAll ? m_trace->span : m_visible, m_trace->span);
    emit traceChanged(true);
    emit visibleRangeChanged();
}

void ViewState::show(TimeRange range)
{
    m_visible = fitInto(range, m_trace->span);
    emit visibleRangeChanged();
}

void ViewState::rememberView()
{
    m_earlierViews.push_back(m_visible);
    m_laterViews.clear();
}

void ViewState::setVisibleRange(TimeRange range)
{
    constexpr int pauseBetweenGesturesMs = 600;
    if (!m_trace || fitInto(range, m_trace->span) == m_visible)
        return;
    if (!m_sinceGesture.isValid() || m_sinceGesture.hasExpired(pauseBetweenGesturesMs))
        rememberView();
    m_sinceGesture.start();
    show(range);
}

void ViewState::zoomTo(TimeRange range)
{
    m_sinceGesture.invalidate();
    setVisibleRange(range);
    m_sinceGesture.invalidate();
}

void ViewState::step(std::vector<TimeRange>& from, std::vector<TimeRange>& to)
{
    if (from.empty())
        return;
    const TimeRange next = from.back();
    from.pop_back();
    to.push_back(m_visible);
    m_sinceGesture.invalidate();
    show(next);
}

void ViewState::goBack()
{
    step(m_earlierViews, m_laterViews);
}

void ViewState::goForward()
{
    step(m_laterViews, m_earlierViews);
}

void ViewState::setSelectedRange(std::optional<TimeRange> range)
{
    if (range && range->empty())
        range.reset();
    if (std::exchange(m_selectedRange, range) != range)
        emit selectedRangeChanged();
}

TimeRange ViewState::analysedRange() const
{
    return m_selectedRange.value_or(m_trace ? TimeRange{m_trace->span.begin, m_trace->span.end + 1ns} : TimeRange());
}

void ViewState::setSelectedState(const std::optional<SelectedState>& state)
{
    if (std::exchange(m_selectedState, state) != state)
        emit selectedStateChanged();
}

void ViewState::selectStateAt(RowId row, Time time)
{
    setSelectedState(SelectedState{row, itemAt(*m_trace, row, time)});
}

ThreadId ViewState::selectedThread() const
{
    if (!m_selectedState)
        return ThreadId::Unknown;
    const SelectedState& selected = *m_selectedState;
    if (selected.row.kind != RowId::Kind::Cpu || !selected.range)
        return selected.row.thread();
    const ThreadId running = m_trace->cpu(selected.row.cpu()).threadAt(selected.range->begin);
    return isThread(running) ? running : ThreadId::Unknown;
}

void ViewState::setTimeCursor(std::optional<Time> time)
{
    const bool wasMarked = std::exchange(m_markedRange, std::nullopt).has_value();
    if (std::exchange(m_timeCursor, time) != time || wasMarked)
        emit timeCursorChanged();
}

void ViewState::jumpTo(const Place& place)
{
    if (!m_trace)
        return;
    if (place.range) {
        // A JVM's events and a bookmark can lie anywhere.
        const auto inTrace = [this](Time time) { return std::clamp(time, m_trace->span.begin, m_trace->span.end); };
        const TimeRange range{inTrace(place.range->begin), inTrace(place.range->end)};
        const bool isPoint = range.length() <= 1ns;
        const Duration margin = isPoint ? m_visible.length() / 2 : std::max(range.length() / 4, shortestView);
        if (!isPoint || !m_visible.contains(range.begin))
            zoomTo({range.begin - margin, (isPoint ? range.begin : range.end) + margin});
        // The threads of one pause say nothing about another place. A path's stay with its overlay.
        if (m_overlay.empty() && !m_raised.range.empty() &&
            !m_raised.range.overlaps({range.begin - 1ns, range.end + 1ns}))
            setRaisedRows({});
        m_markedRange = isPoint ? std::nullopt : place.range;
        m_timeCursor = range.begin;
        emit timeCursorChanged();
    }
    // A table can be older than the trace by a reload.
    const bool hasThread = indexOf(place.thread) < m_trace->threads.size();
    if (!hasThread && indexOf(place.cpu) >= m_trace->cpus.size())
        return;
    const RowId row = hasThread ? RowId::of(place.thread) : RowId::of(place.cpu);
    if (place.range)
        selectStateAt(row, place.range->begin);
    else
        setSelectedState(SelectedState{row, std::nullopt});
    emit rowWanted(row);
}

void ViewState::clearSelection()
{
    setSelectedRange(std::nullopt);
    setSelectedState(std::nullopt);
    setTimeCursor(std::nullopt);
    setOverlay({});
    setRaisedRows({});
}

void ViewState::setFilter(const QString& filter)
{
    if (std::exchange(m_filter, filter) != filter)
        emit filterChanged();
}

void ViewState::setActiveRange(std::optional<TimeRange> range)
{
    if (std::exchange(m_activeRange, range) != range)
        emit filterChanged();
}

bool ViewState::isPinned(RowId row) const
{
    return std::ranges::find(m_pinned, row) != m_pinned.end();
}

void ViewState::togglePinned(RowId row)
{
    if (std::erase(m_pinned, row) == 0)
        m_pinned.push_back(row);
    emit pinnedRowsChanged();
}

void ViewState::setRaisedRows(RaisedRows rows)
{
    if (rows.threads.empty() && m_raised.threads.empty())
        return;
    m_raised = std::move(rows);
    emit raisedRowsChanged();
}

void ViewState::setOverlay(std::vector<OverlaySegment> path)
{
    m_overlay = std::move(path);
    emit overlayChanged();
}

void ViewState::setThreadOrder(ThreadOrder order)
{
    if (std::exchange(m_threadOrder, order) != order)
        emit threadOrderChanged();
}

void ViewState::setColorsCpusByThread(bool on)
{
    if (std::exchange(m_colorsCpusByThread, on) != on)
        emit cpuColorsChanged();
}

void ViewState::setBookmarks(std::vector<Bookmark> bookmarks)
{
    m_bookmarks = std::move(bookmarks);
    emit bookmarksChanged();
}

void ViewState::setTimeMode(TimeMode mode)
{
    if (std::exchange(m_timeMode, mode) != mode)
        emit timeModeChanged();
}

} // namespace stallview
