#pragma once

#include "core/analysis/explanation.h"
#include "core/analysis/highlights.h"
#include "core/load/bookmarks.h"
#include "core/model/trace.h"
#include "core/report/table.h"
#include "ui/row_id.h"
#include "ui/time_format.h"

#include <QElapsedTimer>
#include <QObject>

namespace stallview::ui {

/// The row that the user is on and, if there is one, the state or span picked in it.
struct SelectedState {
    RowId row;
    std::optional<TimeRange> range;

    bool operator==(const SelectedState&) const = default;
};

/// A piece of a path that is drawn over the rows.
struct OverlaySegment {
    ThreadId thread = ThreadId::Unknown;
    TimeRange range;
};

/// A thread's critical path, or an explanation's chain from victim to culprit.
enum class OverlayKind : std::uint8_t { CriticalPath, Chain };

/// A stretch in which a thread was blocked for a known cause.
struct RaisedWait {
    ThreadId thread = ThreadId::Unknown;
    TimeRange range;
    analysis::Cause cause = analysis::Cause::Unknown;

    bool operator==(const RaisedWait&) const = default;
};

/// Threads that an analysis has brought to the top, under a heading.
struct RaisedRows {
    QString title;
    std::vector<ThreadId> threads;
    /// What the analysis found, in a sentence, which is shown while the range that it is about is in view.
    QString finding;
    TimeRange range;
    /// Listed after the threads: the rows of a disk or a CPU that they waited for.
    std::vector<RowId> resources;
    /// The headings whose rows belong in a picture of it, such as a JVM's.
    std::vector<RowId> context;
    /// The threads of one pause say nothing about another place, so they go with a jump elsewhere.
    bool outlastsJumps = true;
    /// These are drawn in the colour of their cause.
    std::vector<RaisedWait> waits;

    bool operator==(const RaisedRows&) const = default;
};

/// One case of a finding, on the overview.
struct FindingMark {
    TimeRange range;
    analysis::Cause cause = analysis::Cause::Unknown;
};

enum class ThreadOrder : std::uint8_t { Busiest, LongestWait, Pid };
enum class RowHeight : std::uint8_t { Normal, Compact, Tall, Tallest };

/// The range of that length which begins nearest to `wanted` and lies within the span.
TimeRange fitInto(TimeRange wanted, TimeRange span);

/// All that the widgets share. They talk to each other only through it.
class ViewState : public QObject {
    Q_OBJECT

public:
    static constexpr Duration shortestView = 100ns;

    /// Null while nothing is open. Partial while Trace::loadedUntil is set.
    const TracePtr& trace() const { return m_trace; }
    /// Another recording: the view starts afresh.
    void setTrace(TracePtr trace);
    /// A later snapshot or a reload of the same recording: the view stays.
    void updateTrace(TracePtr trace);
    /// The trace's start, from which times count.
    Time origin() const { return m_trace ? m_trace->extent.begin : Time(); }

    /// What can be brought into view: the trace, or more where it is aligned with a longer one.
    TimeRange reach() const { return m_reach.value_or(m_trace ? m_trace->extent : TimeRange()); }
    void setReach(std::optional<TimeRange> reach);

    TimeRange visibleRange() const { return m_visible; }
    /// For continuous panning and zooming: a whole gesture is one step of the history.
    void setVisibleRange(TimeRange range);
    /// One step of the history.
    void zoomTo(TimeRange range);
    bool canGoBack() const { return !m_earlierViews.empty(); }
    bool canGoForward() const { return !m_laterViews.empty(); }
    void goBack();
    void goForward();

    const std::optional<TimeRange>& selectedRange() const { return m_selectedRange; }
    void setSelectedRange(std::optional<TimeRange> range);
    /// What panels describe: the selected range, or else the whole trace with its last event.
    TimeRange analysedRange() const;

    const std::optional<SelectedState>& selectedState() const { return m_selectedState; }
    void setSelectedState(const std::optional<SelectedState>& state);
    /// Selects the row, and its state at the time if it has one.
    void selectStateAt(RowId row, Time time);
    /// The selected row's thread; for a CPU, the thread that it runs in the selected state. Else ThreadId::Unknown.
    ThreadId selectedThread() const;

    /// Where the user last clicked or jumped.
    const std::optional<Time>& timeCursor() const { return m_timeCursor; }
    void setTimeCursor(std::optional<Time> time);

    /// The range of the last jump, which the timeline brackets.
    const std::optional<TimeRange>& markedRange() const { return m_markedRange; }

    /// Zooms to the place's range, puts the time cursor at its begin, and shows and selects its row. A range of
    /// 1 ns or less is a point in time and keeps the zoom. The selected range stays, and so do the panels' rows.
    void jumpTo(const report::Place& place);
    /// Drops the selections, the time cursor, the overlay, the highlights and the raised rows.
    void clearSelection();

    const QString& filter() const { return m_filter; }
    void setFilter(const QString& filter);

    /// When set, only threads that ran or waited for a CPU in it are listed. It is part of the filter.
    const std::optional<TimeRange>& activeRange() const { return m_activeRange; }
    void setActiveRange(std::optional<TimeRange> range);

    const std::vector<RowId>& pinnedRows() const { return m_pinned; }
    bool isPinned(RowId row) const;
    void togglePinned(RowId row);

    const RaisedRows& raisedRows() const { return m_raised; }
    void setRaisedRows(RaisedRows rows);
    /// Their sentence while its range is in view, or else nothing.
    QString sentenceInView() const { return m_raised.range.overlaps(m_visible) ? m_raised.finding : QString(); }

    /// In time order, and not overlapping.
    const std::vector<OverlaySegment>& overlay() const { return m_overlay; }
    OverlayKind overlayKind() const { return m_overlayKind; }
    void setOverlay(std::vector<OverlaySegment> path, OverlayKind kind = OverlayKind::CriticalPath);

    /// What the timeline and the overview mark. A new set replaces the one before.
    const analysis::Highlights& highlights() const { return m_highlights; }
    void setHighlights(analysis::Highlights highlights);

    /// Those of the worst finding first.
    const std::vector<FindingMark>& findingMarks() const { return m_findingMarks; }
    void setFindingMarks(std::vector<FindingMark> marks);

    ThreadOrder threadOrder() const { return m_threadOrder; }
    void setThreadOrder(ThreadOrder order);

    RowHeight rowHeight() const { return m_rowHeight; }
    void setRowHeight(RowHeight height);

    bool colorsCpusByThread() const { return m_colorsCpusByThread; }
    void setColorsCpusByThread(bool on);

    /// In time order.
    const std::vector<load::Bookmark>& bookmarks() const { return m_bookmarks; }
    void setBookmarks(std::vector<load::Bookmark> bookmarks);

    /// The chosen one, as far as the recording has a time of day and a zone for it.
    TimeMode timeMode() const;
    /// With none chosen, a long recording shows local time and a short one the time from its start.
    void setTimeMode(std::optional<TimeMode> mode);
    /// With its date where the time of day alone could mean two days, and in a long JVM recording to the millisecond.
    QString timeText(Time time, std::optional<int> decimals = {}) const;

signals:
    /// Every ThreadId and CpuId taken from the trace before is void, unless the recording is the same.
    void traceChanged(bool isSameRecording);
    void visibleRangeChanged();
    void selectedRangeChanged();
    void selectedStateChanged();
    void timeCursorChanged();
    void filterChanged();
    void pinnedRowsChanged();
    void raisedRowsChanged();
    void overlayChanged();
    void highlightsChanged();
    void findingMarksChanged();
    void threadOrderChanged();
    void rowHeightChanged();
    void cpuColorsChanged();
    void bookmarksChanged();
    void timeModeChanged();
    /// The timeline unfolds the row and scrolls to it.
    void rowWanted(stallview::ui::RowId row);
    /// The window explains the place.
    void whyWanted(const stallview::report::Place& place);

private:
    void show(TimeRange range);
    void rememberView();
    void step(std::vector<TimeRange>& from, std::vector<TimeRange>& to);

    TracePtr m_trace;
    std::optional<TimeRange> m_reach;
    TimeRange m_visible;
    std::vector<TimeRange> m_earlierViews;
    std::vector<TimeRange> m_laterViews;
    QElapsedTimer m_sinceGesture;
    std::optional<TimeRange> m_selectedRange;
    std::optional<TimeRange> m_markedRange;
    std::optional<SelectedState> m_selectedState;
    std::optional<Time> m_timeCursor;
    QString m_filter;
    std::optional<TimeRange> m_activeRange;
    std::vector<RowId> m_pinned;
    RaisedRows m_raised;
    std::vector<OverlaySegment> m_overlay;
    OverlayKind m_overlayKind = OverlayKind::CriticalPath;
    analysis::Highlights m_highlights;
    std::vector<FindingMark> m_findingMarks;
    std::vector<load::Bookmark> m_bookmarks;
    ThreadOrder m_threadOrder = ThreadOrder::Busiest;
    RowHeight m_rowHeight = RowHeight::Normal;
    bool m_colorsCpusByThread = false;
    std::optional<TimeMode> m_timeMode;
};

} // namespace stallview::ui
