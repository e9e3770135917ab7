#pragma once

#include "ui/panels/events/event_model.h"
#include "ui/panels/parts/jump_table.h"

class QScrollBar;

namespace stallview::ui {

/// Shows any number of event rows, by sliding its model's window along under a scroll bar that spans them all.
class EventTable : public JumpTable {
public:
    EventTable(ViewState& view, EventRows& rows);

    /// For the caller to lay out beside the table.
    QScrollBar* scrollBar() const { return m_scrollBar; }

    qint64 topRow() const;
    std::optional<qint64> currentRow() const;
    /// Null while there is none, or it is not decoded yet.
    const EventRecord* currentEvent() const;
    RowRuns selectedRows() const;
    bool showsEventIn(TimeRange range) const;

    /// Shows the first event from the time on, as soon as it is known, unless the user moves the table first.
    void seek(Time time, bool selects);
    bool isSeeking() const { return m_seek.has_value(); }

    void scrollTo(const QModelIndex& index, ScrollHint hint) override;
    void selectAll() override;

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Seek {
        Time time;
        bool selects = false;
    };

    int shownRows() const;
    qint64 rowsPerStep() const;
    void setTopRow(qint64 row);
    void slideWindow(qint64 base);
    void makeCurrent(qint64 row);
    void catchUp();
    void continueSeek();
    void leadTimeline();
    void widenColumns();

    EventRows& m_rows;
    EventModel* m_model;
    QScrollBar* m_scrollBar;
    std::optional<Seek> m_seek;
    /// Whether the timeline is yet to go to the current row, which is still being decoded.
    bool m_isLeading = false;
    /// Tells the table's own moves from the user's.
    bool m_isMoving = false;
    std::array<int, EventModel::ColumnCount> m_widths{};
};

} // namespace stallview::ui
