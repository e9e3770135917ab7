#pragma once

#include "ui/panels/events/event_rows.h"
#include "ui/view_state.h"

#include <QAbstractTableModel>

namespace stallview::ui {

/// A window onto the event rows. A QTableView spends memory on each row and counts pixels in an int, so it cannot
/// be given them all.
class EventModel : public QAbstractTableModel {
public:
    enum Column : std::uint8_t {
        TimeColumn,
        SincePreviousColumn,
        CpuColumn,
        ThreadColumn,
        NameColumn,
        FieldsColumn,
        ColumnCount
    };
    static constexpr int windowRows = 100'000;

    EventModel(const ViewState& view, const EventRows& rows, QObject* parent);

    /// The event row that is the model's first.
    qint64 base() const { return m_base; }
    void setBase(qint64 base);
    /// Takes in the rows that have been found or decoded since.
    void catchUp();

    int rowCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : m_rowCount; }
    int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : ColumnCount; }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    int rowsInWindow() const;

    const ViewState& m_view;
    const EventRows& m_rows;
    qint64 m_base = 0;
    int m_rowCount = 0;
};

QString eventColumnTitle(int column);
/// `previous` is the event in the row above, or null.
QString eventCellText(const Trace& trace, const EventRecord& event, const EventRecord* previous, int column,
                      TimeMode timeMode);

} // namespace stallview::ui
