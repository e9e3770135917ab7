#pragma once

#include "ui/timeline/timeline_view.h"

class QKeyEvent;
class QMouseEvent;
class QWheelEvent;

namespace stallview::ui {

/// The time that the pointer means at x in the row. A JVM event a few pixels away counts as hit.
Time pointedTime(const Trace& trace, const TimeScale& scale, RowId row, double x);

/// The zoom factor for a turn of the wheel.
double wheelZoomFactor(const QWheelEvent& event);

/// Turns the mouse, the touchpad and the keys that have no menu entry into changes of the view. The timeline owns it.
class TimelineInput : public QObject {
public:
    TimelineInput(ViewState& view, TimelineView& timeline);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Drag {
        enum class Kind : std::uint8_t { Select, Pan, Zoom };

        Kind kind = Kind::Select;
        QPoint start;
        Time time;
        int scrolled = 0;
        bool hasMoved = false;
    };

    void press(const QMouseEvent& event);
    void move(const QMouseEvent& event);
    void release(const QMouseEvent& event);
    void doubleClick(const QMouseEvent& event);
    void click(QPoint position);
    void wheel(QWheelEvent& event);
    bool key(const QKeyEvent& event);
    void stepRow(int step);
    void activateRow();
    void showMenu(QPoint position);
    TimeRange draggedRange(const Drag& drag, double x) const;

    ViewState& m_view;
    TimelineView& m_timeline;
    std::optional<Drag> m_drag;
};

/// Unless a row is selected, selects the one under the pointer, or else the first in sight that is no heading.
void ensureSelectedRow(ViewState& view, const TimelineView& timeline);

} // namespace stallview::ui
