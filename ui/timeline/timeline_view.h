#pragma once

#include "ui/timeline/scene.h"

#include <QAbstractScrollArea>

namespace stallview::ui {

/// The ruler and the rows, with their scroll bars. TimelineInput gives it its mouse and keys.
class TimelineView : public QAbstractScrollArea {
    Q_OBJECT

public:
    explicit TimelineView(ViewState& view);

    RowModel& model() { return m_model; }
    const RowModel& model() const { return m_model; }
    TimeScale scale() const;
    /// The pinned rows, if they stay in place, and the rows that scroll.
    std::vector<RowBand> bands() const;
    /// Null over the ruler and under the last row.
    const Row* rowAt(int y) const;
    /// In the viewport, even if scrolled out of it. Empty for a row that is not listed.
    QRect rowRect(RowId id) const;

    void scrollTo(RowId id);
    /// Has the CPUs folded before the next frame, if they leave no room for a thread. A new recording does so.
    void wantThreadsInView();
    /// Around the pointer if it is over the rows, else around the time cursor or the middle.
    void zoom(double factor);

    void setPointer(std::optional<QPoint> position);
    /// The range that a right-drag will zoom to.
    void setZoomPreview(std::optional<TimeRange> range);

signals:
    void pointerMoved(std::optional<stallview::Time> time);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;
    bool viewportEvent(QEvent* event) override;

private:
    void redraw();
    int fixedHeight() const;
    void rememberTopRow();
    void restoreTopRow();
    void updateRowScrollBar();
    void updateTimeScrollBar();
    void scrollTime(int action);
    void reveal(RowId id);
    void foldCpusThatHideThreads();
    void showFirstThreads();
    QString toolTipAt(QPoint position) const;
    void describeSelection();

    ViewState& m_view;
    RowModel m_model;
    TextCache m_texts;
    /// The last frame. Moving the pointer only copies it.
    QImage m_frame;
    bool m_isFrameStale = true;
    bool m_wantsThreadsInView = false;
    std::optional<QPoint> m_pointer;
    std::optional<TimeRange> m_zoomPreview;
    /// With how far it is scrolled out, to keep it in place when rows come and go above it.
    std::optional<std::pair<RowId, int>> m_topRow;
};

} // namespace stallview::ui
