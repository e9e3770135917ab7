#include "ui/panels/events/event_table.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QScopedValueRollback>
#include <QScrollBar>

namespace stallview::ui {

EventTable::EventTable(ViewState& view, EventRows& rows)
    : JumpTable(view, "Events"), m_rows(rows), m_model(new EventModel(view, rows, this)),
      m_scrollBar(new QScrollBar(Qt::Vertical))
{
    setModel(m_model);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerItem);
    m_scrollBar->setAccessibleName("Position among the events");

    const auto userMoves = [this](qint64 row) {
        if (m_isMoving)
            return;
        m_seek.reset();
        setTopRow(row);
    };
    connect(m_scrollBar, &QScrollBar::valueChanged, this, [this, userMoves](int value) {
        userMoves(value == m_scrollBar->maximum() ? m_rows.count() : value * rowsPerStep());
    });
    // The view is in the middle of a move of its own here, so its model must not slide yet.
    connect(verticalScrollBar(), &QScrollBar::valueChanged, this, [this, userMoves] {
        if (!m_isMoving)
            QTimer::singleShot(0, this, [this, userMoves] { userMoves(topRow()); });
    });
    connect(&rows, &EventRows::restarted, this, [this] {
        const QScopedValueRollback moving(m_isMoving, true);
        m_widths = {};
        m_isLeading = false;
        m_seek.reset();
        m_model->setBase(0);
        // A flight recording knows no CPUs.
        setColumnHidden(EventModel::CpuColumn, m_rows.trace() && !m_rows.trace()->eventSource);
        verticalScrollBar()->setValue(0);
    });
    connect(&rows, &EventRows::indexChanged, this, &EventTable::catchUp);
    connect(&rows, &EventRows::rowsArrived, this, &EventTable::catchUp);
    connect(&view, &ViewState::timeModeChanged, this, &EventTable::catchUp);
}

qint64 EventTable::topRow() const
{
    return m_model->base() + verticalScrollBar()->value();
}

int EventTable::shownRows() const
{
    return std::max(1, viewport()->height() / verticalHeader()->defaultSectionSize());
}

/// A scroll bar counts in an int.
qint64 EventTable::rowsPerStep() const
{
    return 1 + m_rows.count() / std::numeric_limits<int>::max();
}

std::optional<qint64> EventTable::currentRow() const
{
    return currentIndex().isValid() ? std::optional(m_model->base() + currentIndex().row()) : std::nullopt;
}

const EventRecord* EventTable::currentEvent() const
{
    const std::optional<qint64> row = currentRow();
    return row ? m_rows.at(*row) : nullptr;
}

RowRuns EventTable::selectedRows() const
{
    RowRuns runs;
    for (const QItemSelectionRange& range : selectionModel()->selection())
        runs.emplace_back(m_model->base() + range.top(), m_model->base() + range.bottom() + 1);
    std::ranges::sort(runs);
    return runs;
}

bool EventTable::showsEventIn(TimeRange range) const
{
    for (qint64 row = topRow(); row < topRow() + shownRows(); ++row) {
        if (const EventRecord* event = m_rows.at(row); event && range.contains(event->time))
            return true;
    }
    return false;
}

void EventTable::setTopRow(qint64 row)
{
    const QScopedValueRollback moving(m_isMoving, true);
    const qint64 lastTop = std::max<qint64>(0, m_rows.count() - shownRows());
    row = std::clamp<qint64>(row, 0, lastTop);
    constexpr qint64 window = EventModel::windowRows;
    constexpr qint64 margin = window / 20;
    const qint64 base = std::clamp<qint64>(row - window / 2, 0, std::max<qint64>(0, m_rows.count() - window));
    if (base != m_model->base() && (row < m_model->base() + margin || row > m_model->base() + window - margin))
        slideWindow(base);
    executeDelayedItemsLayout();
    updateGeometries();
    verticalScrollBar()->setValue(int(row - m_model->base()));
    m_scrollBar->setRange(0, int(lastTop / rowsPerStep()));
    m_scrollBar->setPageStep(shownRows());
    m_scrollBar->setValue(int(row / rowsPerStep()));
    m_scrollBar->setEnabled(lastTop > 0);
    // The top row needs the one before it. A seek needs the whole page, and the first row of the next.
    const load::EventIndex& index = *m_rows.index();
    const qint64 lastTopWanted = m_seek ? qint64(index.firstRowOf(index.pageOf(row) + 1)) : row;
    m_rows.want(row - 1, lastTopWanted + shownRows() + 1);
    widenColumns();
}

/// What is selected stays so, as far as it stays in the window.
void EventTable::slideWindow(qint64 base)
{
    const std::optional<qint64> current = currentRow();
    const RowRuns selected = selectedRows();
    m_model->setBase(base);
    const qint64 end = base + m_model->rowCount();
    const auto indexAtRow = [&](qint64 row) { return m_model->index(int(row - base), 0); };
    if (current && *current >= base && *current < end)
        selectionModel()->setCurrentIndex(indexAtRow(*current), QItemSelectionModel::NoUpdate);
    for (const auto& [first, last] : selected) {
        if (first < end && last > base)
            selectionModel()->select({indexAtRow(std::max(first, base)), indexAtRow(std::min(last, end) - 1)},
                                     QItemSelectionModel::Select | QItemSelectionModel::Rows);
    }
}

void EventTable::makeCurrent(qint64 row)
{
    if (row < topRow() || row >= topRow() + shownRows())
        setTopRow(row - shownRows() / 3);
    selectionModel()->setCurrentIndex(m_model->index(int(row - m_model->base()), 0),
                                      QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

void EventTable::catchUp()
{
    {
        const QScopedValueRollback moving(m_isMoving, true);
        m_model->catchUp();
    }
    setTopRow(topRow());
    continueSeek();
    leadTimeline();
}

void EventTable::seek(Time time, bool selects)
{
    m_seek = {time, selects};
    m_isLeading = false;
    continueSeek();
}

void EventTable::continueSeek()
{
    if (!m_seek)
        return;
    const Seek seek = *m_seek;
    const load::EventIndex& index = *m_rows.index();
    if (const std::optional<qint64> row = m_rows.rowAt(seek.time)) {
        m_seek.reset();
        if (seek.selects)
            makeCurrent(*row);
        setTopRow(seek.selects ? topRow() : *row);
    } else if (!index.searchedUntil && index.rows == 0) {
        m_seek.reset();
    } else if (!index.searchedUntil || index.lastRowTime >= seek.time) {
        setTopRow(qint64(index.pageBefore(seek.time)));
    }
}

/// Columns only grow, so that they hold still while the rows go by.
void EventTable::widenColumns()
{
    constexpr int padding = 18;
    const int widestName = fontMetrics().averageCharWidth() * 36;
    const int top = verticalScrollBar()->value();
    // So that the headings are in place before the first rows arrive.
    const QStringList usual{view().timeText(view().origin()), eventColumnTitle(EventModel::SincePreviousColumn), "CPU",
                            "kworker/0:1 (123)", "syscall_entry_write"};
    int left = 0;
    for (int column = 0; column < EventModel::ColumnCount; ++column) {
        int width = fontMetrics().horizontalAdvance(usual.value(column, eventColumnTitle(column)));
        for (int row = std::max(top - 1, 0); row <= top + shownRows() && row < m_model->rowCount(); ++row)
            width = std::max(width, fontMetrics().horizontalAdvance(m_model->index(row, column).data().toString()));
        const bool isLast = column == EventModel::FieldsColumn;
        width = (isLast ? width : std::min(width, widestName)) + padding;
        if (width > m_widths[column] || isLast) {
            m_widths[column] = std::max(m_widths[column], width);
            setColumnWidth(column, std::max(m_widths[column], isLast ? viewport()->width() - left : 0));
        }
        left += columnWidth(column);
    }
}

void EventTable::scrollTo(const QModelIndex& index, ScrollHint hint)
{
    if (m_isMoving)
        return;
    // A click on wide fields must not push the time out of sight.
    const int left = horizontalScrollBar()->value();
    JumpTable::scrollTo(index, hint);
    horizontalScrollBar()->setValue(left);
}

/// Only a window's worth can be selected, which must not pass for all.
void EventTable::selectAll()
{
    if (m_rows.count() <= EventModel::windowRows)
        JumpTable::selectAll();
}

void EventTable::keyPressEvent(QKeyEvent* event)
{
    const std::optional<qint64> before = currentRow();
    const bool isShifted = event->modifiers() & Qt::ShiftModifier;
    if ((event->key() == Qt::Key_Home || event->key() == Qt::Key_End) && !isShifted && m_rows.count() > 0) {
        m_seek.reset();
        makeCurrent(event->key() == Qt::Key_Home ? 0 : m_rows.count() - 1);
    } else {
        JumpTable::keyPressEvent(event);
    }
    m_isLeading = m_isLeading || (currentRow() != before && !isShifted);
    leadTimeline();
}

void EventTable::leadTimeline()
{
    if (currentEvent() && std::exchange(m_isLeading, false))
        view().jumpTo(currentIndex().data(placeRole).value<report::Place>());
}

void EventTable::resizeEvent(QResizeEvent* event)
{
    {
        const QScopedValueRollback moving(m_isMoving, true);
        JumpTable::resizeEvent(event);
    }
    if (!m_isMoving)
        setTopRow(topRow());
}

} // namespace stallview::ui
