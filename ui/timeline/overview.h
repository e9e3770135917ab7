#pragma once

#include "ui/timeline/timeline_view.h"

namespace stallview::ui {

/// The whole trace's CPU load and chosen lanes above the timeline, with the visible range as a window to drag.
class Overview : public QWidget {
    Q_OBJECT

public:
    Overview(ViewState& view, const TimelineView& timeline);

    TimeScale scale() const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    enum class Part : std::uint8_t { Outside, Window, LeftEdge, RightEdge };

    struct Grip {
        Part part = Part::Outside;
        double x = 0;
        TimeRange range;
        bool hasMoved = false;
    };

    QRectF windowRect() const;
    Part partAt(double x) const;
    void drawTrace();

    ViewState& m_view;
    const TimelineView& m_timeline;
    /// Null when it must be drawn again.
    QImage m_picture;
    std::optional<Grip> m_grip;
};

} // namespace stallview::ui
