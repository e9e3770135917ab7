#include "ui/timeline/timeline_input.h"

#include "ui/timeline/navigation.h"
#include "ui/timeline/row_shape.h"

#include <QCoreApplication>
#include <QMenu>
#include <QNativeGestureEvent>
#include <QScrollBar>
#include <QToolTip>

#include <cmath>

namespace stallview::ui {
namespace {

constexpr double wheelNotch = 120;

} // namespace

Time pointedTime(const Trace& trace, const TimeScale& scale, RowId row, double x)
{
    const Time time = scale.timeAt(x + 0.5);
    return shapeOf(row).pointedTime(trace, row, time, scale.durationOf(1));
}

double wheelZoomFactor(const QWheelEvent& event)
{
    return std::pow(0.75, event.angleDelta().y() / wheelNotch);
}

void ensureSelectedRow(ViewState& view, const TimelineView& timeline)
{
    const Row* pointed = timeline.rowAt(timeline.viewport()->mapFromGlobal(QCursor::pos()).y());
    if (!view.selectedState() && timeline.viewport()->underMouse() && pointed && !pointed->id.isHeading())
        view.setSelectedState(SelectedState{pointed->id, std::nullopt});
    for (const RowBand& band : timeline.bands()) {
        for (const Row& row : band.rows) {
            if (!view.selectedState() && !row.id.isHeading())
                view.setSelectedState(SelectedState{row.id, std::nullopt});
        }
    }
}

TimelineInput::TimelineInput(ViewState& view, TimelineView& timeline)
    : QObject(&timeline), m_view(view), m_timeline(timeline)
{
    timeline.installEventFilter(this);
    timeline.viewport()->installEventFilter(this);
}

bool TimelineInput::eventFilter(QObject* watched, QEvent* event)
{
    const bool isInput =
        event->isInputEvent() || event->type() == QEvent::Leave || event->type() == QEvent::ContextMenu;
    if (!isInput || !m_view.trace())
        return false;
    if (event->type() == QEvent::ContextMenu) {
        // The right button shows the menu on release, when it is known not to drag.
        const std::optional<SelectedState>& selected = m_view.selectedState();
        if (static_cast<QContextMenuEvent*>(event)->reason() == QContextMenuEvent::Keyboard)
            showMenu((selected ? m_timeline.rowRect(selected->row) : m_timeline.rect()).center());
        return true;
    }
    if (watched == &m_timeline)
        return event->type() == QEvent::KeyPress && key(*static_cast<QKeyEvent*>(event));
    switch (event->type()) {
    case QEvent::MouseButtonPress:
        press(*static_cast<QMouseEvent*>(event));
        return true;
    case QEvent::MouseMove:
        move(*static_cast<QMouseEvent*>(event));
        return m_drag.has_value();
    case QEvent::MouseButtonRelease:
        release(*static_cast<QMouseEvent*>(event));
        return true;
    case QEvent::MouseButtonDblClick:
        doubleClick(*static_cast<QMouseEvent*>(event));
        return true;
    case QEvent::Wheel:
        wheel(*static_cast<QWheelEvent*>(event));
        return true;
    case QEvent::NativeGesture:
        if (const auto* pinch = static_cast<QNativeGestureEvent*>(event); pinch->gestureType() == Qt::ZoomNativeGesture)
            zoomAround(m_view, m_timeline.scale().timeAt(pinch->position().x()), std::exp(-pinch->value()));
        return true;
    case QEvent::Leave:
        m_timeline.setPointer(std::nullopt);
        return false;
    default:
        return false;
    }
}

void TimelineInput::press(const QMouseEvent& event)
{
    m_timeline.setFocus(Qt::MouseFocusReason);
    QToolTip::hideText();
    const bool pans = event.button() == Qt::MiddleButton || event.modifiers().testFlag(Qt::ControlModifier);
    if (event.button() == Qt::BackButton)
        m_view.goBack();
    else if (event.button() == Qt::ForwardButton)
        m_view.goForward();
    else
        m_drag =
            Drag{pans                                ? Drag::Kind::Pan
                 : event.button() == Qt::RightButton ? Drag::Kind::Zoom
                                                     : Drag::Kind::Select,
                 event.pos(), m_timeline.scale().timeAt(event.position().x()), m_timeline.verticalScrollBar()->value()};
}

TimeRange TimelineInput::draggedRange(const Drag& drag, double x) const
{
    const Time time = m_timeline.scale().timeAt(x);
    return TimeRange{std::min(drag.time, time), std::max(drag.time, time)}.clippedTo(m_view.visibleRange());
}

void TimelineInput::move(const QMouseEvent& event)
{
    m_timeline.setPointer(event.pos());
    if (!m_drag)
        return;
    Drag& drag = *m_drag;
    drag.hasMoved = drag.hasMoved || (event.pos() - drag.start).manhattanLength() > 3;
    if (!drag.hasMoved)
        return;
    const double x = event.position().x();
    if (drag.kind == Drag::Kind::Pan) {
        const TimeScale scale = m_timeline.scale();
        const TimeRange range = m_view.visibleRange();
        const Duration shift = drag.time - scale.timeAt(x);
        m_timeline.viewport()->setCursor(Qt::ClosedHandCursor);
        m_view.setVisibleRange({range.begin + shift, range.end + shift});
        m_timeline.verticalScrollBar()->setValue(drag.scrolled + drag.start.y() - event.pos().y());
    } else if (drag.kind == Drag::Kind::Zoom) {
        m_timeline.setZoomPreview(draggedRange(drag, x));
    } else {
        m_view.setSelectedState(std::nullopt);
        m_view.setTimeCursor(std::nullopt);
        m_view.setSelectedRange(draggedRange(drag, x));
    }
}

void TimelineInput::release(const QMouseEvent& event)
{
    const std::optional<Drag> drag = std::exchange(m_drag, std::nullopt);
    m_timeline.viewport()->unsetCursor();
    m_timeline.setZoomPreview(std::nullopt);
    if (!drag || drag->kind == Drag::Kind::Pan)
        return;
    if (drag->hasMoved) {
        if (const TimeRange range = draggedRange(*drag, event.position().x());
            drag->kind == Drag::Kind::Zoom && !range.empty())
            m_view.zoomTo(range);
        return;
    }
    const Row* row = m_timeline.rowAt(event.pos().y());
    if (drag->kind == Drag::Kind::Select || (row && !row->id.isHeading()))
        click(event.pos());
    if (drag->kind == Drag::Kind::Zoom)
        showMenu(event.pos());
}

void TimelineInput::click(QPoint position)
{
    const Row* row = m_timeline.rowAt(position.y());
    const TimeScale scale = m_timeline.scale();
    if (row && (row->id.isHeading() || (row->canFold && position.x() < row->nameLeft()))) {
        m_timeline.model().setFolded(row->id, !m_timeline.model().isFolded(row->id));
    } else if (position.x() < scale.left()) {
        m_view.setSelectedState(row ? std::optional(SelectedState{row->id, std::nullopt}) : std::nullopt);
    } else if (row) {
        const Time time = pointedTime(*m_view.trace(), scale, row->id, position.x());
        m_view.setTimeCursor(time);
        m_view.selectStateAt(row->id, time);
    } else if (const std::optional<TimeRange> marked = m_view.markedRange();
               marked && position.y() < metrics().ruler() && marked->contains(scale.timeAt(position.x())) &&
               marked != m_view.selectedRange()) {
        m_view.setSelectedRange(marked);
    } else {
        m_view.setSelectedRange(std::nullopt);
        m_view.setSelectedState(std::nullopt);
        m_view.setTimeCursor(scale.timeAt(position.x()));
    }
}

void TimelineInput::doubleClick(const QMouseEvent& event)
{
    const Row* row = m_timeline.rowAt(event.pos().y());
    const std::optional<SelectedState>& selected = m_view.selectedState();
    if (event.button() == Qt::LeftButton && row && selected && selected->row == row->id && selected->range)
        m_view.jumpTo({selected->range});
    else
        press(event);
}

void TimelineInput::wheel(QWheelEvent& event)
{
    const QPoint turn = event.angleDelta();
    const bool isSideways = std::abs(turn.x()) > std::abs(turn.y());
    QToolTip::hideText();
    if (event.modifiers().testFlag(Qt::ControlModifier)) {
        const TimeScale scale = m_timeline.scale();
        zoomAround(m_view, scale.timeAt(std::max(event.position().x(), scale.left())), wheelZoomFactor(event));
    } else if (isSideways || event.modifiers().testFlag(Qt::ShiftModifier)) {
        panBy(m_view, -0.1 * (isSideways ? turn.x() : turn.y()) / wheelNotch);
    } else {
        QCoreApplication::sendEvent(m_timeline.verticalScrollBar(), &event);
    }
    event.accept();
}

bool TimelineInput::key(const QKeyEvent& event)
{
    switch (event.key()) {
    case Qt::Key_Up:
    case Qt::Key_Down:
        stepRow(event.key() == Qt::Key_Up ? -1 : 1);
        return true;
    case Qt::Key_Return:
    case Qt::Key_Enter:
    case Qt::Key_Space:
        activateRow();
        return true;
    default:
        return false;
    }
}

void TimelineInput::stepRow(int step)
{
    const std::optional<SelectedState>& selected = m_view.selectedState();
    const std::vector<Row>& rows = m_timeline.model().rows();
    const Row* current = selected ? m_timeline.model().find(selected->row) : nullptr;
    if (!current) {
        m_timeline.verticalScrollBar()->triggerAction(step < 0 ? QScrollBar::SliderSingleStepSub
                                                               : QScrollBar::SliderSingleStepAdd);
        return;
    }
    const RowId next = rows[std::clamp<std::ptrdiff_t>(current - rows.data() + step, 0, std::ssize(rows) - 1)].id;
    if (const std::optional<Time>& cursor = m_view.timeCursor())
        m_view.selectStateAt(next, *cursor);
    else
        m_view.setSelectedState(SelectedState{next, std::nullopt});
    m_timeline.scrollTo(next);
}

void TimelineInput::activateRow()
{
    const std::optional<SelectedState> selected = m_view.selectedState();
    if (!selected)
        ensureSelectedRow(m_view, m_timeline);
    else if (!selected->range)
        m_timeline.model().setFolded(selected->row, !m_timeline.model().isFolded(selected->row));
    else
        m_view.setSelectedRange(selected->range);
}

void TimelineInput::showMenu(QPoint position)
{
    auto* menu = new QMenu(&m_timeline);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    // The timeline's own actions are those that act on a row or on the selection.
    menu->addActions(m_timeline.actions());
    menu->popup(m_timeline.viewport()->mapToGlobal(position));
}

} // namespace stallview::ui
