#include "ui/view_state.h"

#include "ui/row_items.h"

#include <algorithm>
#include <utility>

namespace stallview::ui {
namespace {

/// The position that a lane or group has in the other list, by its key.
template <class Item, class KeyOf>
std::optional<std::uint32_t> positionAfter(std::uint32_t index, const std::vector<Item>& before,
                                           const std::vector<Item>& after, KeyOf keyOf)
{
    const auto found = std::ranges::find(after, keyOf(before[index]), keyOf);
    return found == after.end() ? std::nullopt : std::optional(static_cast<std::uint32_t>(found - after.begin()));
}

/// The row that means the same in the later trace, if there is one.
std::optional<RowId> rowAfter(RowId row, const Trace& before, const Trace& after)
{
    std::optional<std::uint32_t> index = row.index;
    if (row.shape == RowId::Shape::Thread || row.is(Heading::Process) || row.is(Heading::Name)) {
        if (row.index >= after.threads.size() ||
            after.threads[row.index].states.extent().begin != before.threads[row.index].states.extent().begin)
            index.reset();
    } else if (row.shape == RowId::Shape::Cpu) {
        if (row.index >= after.cpus.size() || after.cpus[row.index].number != before.cpus[row.index].number)
            index.reset();
    } else if (row.is(Heading::Group)) {
        index = positionAfter(row.index, before.laneGroups, after.laneGroups, std::mem_fn(&LaneGroup::key));
    } else if (!row.isHeading()) {
        index = positionAfter(row.index, before.lanes, after.lanes, [](const Lane& lane) { return lane.info.key; });
    }
    row.index = index.value_or(0);
    return index ? std::optional(row) : std::nullopt;
}

TimeRange firstViewOf(const Trace& trace)
{
    return fitInto(trace.mainRange().clippedTo(trace.extent), trace.extent);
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
    m_reach.reset();
    m_visible = m_trace ? firstViewOf(*m_trace) : TimeRange();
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
    m_highlights = {};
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
    const auto isGone = [&](RowId row) { return !rowAfter(row, *before, *m_trace); };
    const auto follow = [&](RowId& row) { row = rowAfter(row, *before, *m_trace).value_or(row); };
    for (std::vector<RowId>* rows : {&m_pinned, &m_raised.resources, &m_raised.context}) {
        std::erase_if(*rows, isGone);
        std::ranges::for_each(*rows, follow);
    }
    std::erase_if(m_raised.threads, [&](ThreadId thread) { return isGone(RowId::of(thread)); });
    std::erase_if(m_overlay, [&](const OverlaySegment& segment) { return isGone(RowId::of(segment.thread)); });
    // A reload may number the threads anew.
    if (!before->loadedUntil)
        m_highlights = {};
    if (m_selectedState && isGone(m_selectedState->row))
        m_selectedState.reset();
    if (m_selectedState)
        follow(m_selectedState->row);
    const bool showedAll = m_visible.length() >= before->extent.length();
    const bool showedKept = !before->keptRange.empty() && m_visible == firstViewOf(*before);
    m_visible = showedKept ? firstViewOf(*m_trace) : fitInto(showedAll ? reach() : m_visible, reach());
    emit traceChanged(true);
    emit visibleRangeChanged();
}

void ViewState::setReach(std::optional<TimeRange> reach)
{
    m_reach = reach;
    if (m_trace)
        show(m_visible);
}

void ViewState::show(TimeRange range)
{
    m_visible = fitInto(range, reach());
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
    if (!m_trace || fitInto(range, reach()) == m_visible)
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
    return m_selectedRange.value_or(m_trace ? m_trace->mainRange() : TimeRange());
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
    if (selected.row.shape != RowId::Shape::Cpu || !selected.range)
        return threadOf(*m_trace, selected.row);
    const ThreadId running = m_trace->cpu(selected.row.cpu()).threadAt(selected.range->begin);
    return isThread(running) ? running : ThreadId::Unknown;
}

void ViewState::setTimeCursor(std::optional<Time> time)
{
    const bool wasMarked = std::exchange(m_markedRange, std::nullopt).has_value();
    if (std::exchange(m_timeCursor, time) != time || wasMarked)
        emit timeCursorChanged();
}

void ViewState::jumpTo(const report::Place& place)
{
    if (!m_trace)
        return;
    if (place.range) {
        // A JVM's events and a bookmark can lie anywhere.
        const auto inTrace = [this](Time time) { return std::clamp(time, m_trace->extent.begin, m_trace->extent.end); };
        const TimeRange range{inTrace(place.range->begin), inTrace(place.range->end)};
        const bool isPoint = range.length() <= 1ns;
        const Duration margin = isPoint ? m_visible.length() / 2 : std::max(range.length() / 4, shortestView);
        if (!isPoint || !m_visible.contains(range.begin))
            zoomTo({range.begin - margin, (isPoint ? range.begin : range.end) + margin});
        if (!m_raised.outlastsJumps && !m_raised.range.empty() &&
            !m_raised.range.overlaps({range.begin - 1ns, range.end + 1ns})) {
            setOverlay({});
            setRaisedRows({});
        }
        m_markedRange = isPoint ? std::nullopt : place.range;
        m_timeCursor = range.begin;
        emit timeCursorChanged();
    }
    // A table can be older than the trace by a reload.
    const bool hasThread = indexOf(place.thread) < m_trace->threads.size();
    const bool hasLane = indexOf(place.lane) < m_trace->lanes.size() && m_trace->lane(place.lane).spans();
    if (!hasLane && !hasThread && indexOf(place.cpu) >= m_trace->cpus.size())
        return;
    const RowId row = hasLane     ? RowId::ofSpans(place.lane, place.level)
                      : hasThread ? RowId::of(place.thread)
                                  : RowId::of(place.cpu);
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
    setHighlights({});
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
    return std::ranges::find(m_pinned, row.whole()) != m_pinned.end();
}

void ViewState::togglePinned(RowId row)
{
    if (std::erase(m_pinned, row.whole()) == 0)
        m_pinned.push_back(row.whole());
    emit pinnedRowsChanged();
}

void ViewState::setRaisedRows(RaisedRows rows)
{
    if (rows.threads.empty() && rows.finding.isEmpty() && m_raised.threads.empty() && m_raised.finding.isEmpty())
        return;
    m_raised = std::move(rows);
    emit raisedRowsChanged();
}

void ViewState::setOverlay(std::vector<OverlaySegment> path, OverlayKind kind)
{
    m_overlay = std::move(path);
    m_overlayKind = kind;
    emit overlayChanged();
}

void ViewState::setFindingMarks(std::vector<FindingMark> marks)
{
    m_findingMarks = std::move(marks);
    emit findingMarksChanged();
}

void ViewState::setHighlights(analysis::Highlights highlights)
{
    m_highlights = std::move(highlights);
    emit highlightsChanged();
}

void ViewState::setThreadOrder(ThreadOrder order)
{
    if (std::exchange(m_threadOrder, order) != order)
        emit threadOrderChanged();
}

void ViewState::setRowHeight(RowHeight height)
{
    if (std::exchange(m_rowHeight, height) != height)
        emit rowHeightChanged();
}

void ViewState::setColorsCpusByThread(bool on)
{
    if (std::exchange(m_colorsCpusByThread, on) != on)
        emit cpuColorsChanged();
}

void ViewState::setBookmarks(std::vector<load::Bookmark> bookmarks)
{
    m_bookmarks = std::move(bookmarks);
    emit bookmarksChanged();
}

TimeMode ViewState::timeMode() const
{
    const DayClock clock = m_trace ? dayClockOf(*m_trace) : DayClock::None;
    if (clock == DayClock::None)
        return TimeMode::Relative;
    const TimeMode mode =
        m_timeMode.value_or(m_trace->extent.length() >= longRecording ? TimeMode::Local : TimeMode::Relative);
    return mode == TimeMode::Local && clock == DayClock::Zoneless ? TimeMode::Utc : mode;
}

QString ViewState::timeText(Time time, std::optional<int> decimals) const
{
    const Duration length = m_trace ? m_trace->extent.length() : 0ns;
    const TimeMode mode = timeMode();
    const bool isCoarse = length >= longRecording && m_trace->events == 0;
    const bool needsDate = mode != TimeMode::Relative && length >= 12h;
    return (needsDate ? formatClock(time, zoneOf(mode), "yyyy-MM-dd ") : QString()) +
           formatTime(time, origin(), mode, decimals.value_or(isCoarse ? 3 : 9));
}

void ViewState::setTimeMode(std::optional<TimeMode> mode)
{
    if (std::exchange(m_timeMode, mode) != mode)
        emit timeModeChanged();
}

} // namespace stallview::ui
