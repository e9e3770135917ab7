#pragma once

#include "core/report/row_order.h"
#include "ui/view_state.h"

#include <QAbstractTableModel>

namespace stallview::ui {

/// A table's titled columns, sortable.
class TableModel final : public QAbstractTableModel {
public:
    TableModel(const ViewState& view, QObject* parent) : QAbstractTableModel(parent), m_view(view) {}

    void setTable(report::LazyTable table);
    const report::LazyTable& table() const { return m_table; }
    /// Positions in the table, in the order shown.
    const std::vector<std::uint32_t>& order() const { return m_order; }
    bool isNumericColumn(int column) const { return m_columns[column].isNumeric; }
    const QString& keyOf(int column) const { return m_table.columns[m_columns[column].position].key; }

    /// Has times shown to the millisecond only. Their tooltips and Qt::EditRole keep every digit.
    void setShortensTimes(bool shortens) { m_shortensTimes = shortens; }
    QString text(const QModelIndex& index, bool shortensTimes) const;
    /// For the tables to come, until the user sorts.
    void setSortKey(const QString& key) { m_sorting.columnKey = key; }
    const report::RowOrder& sorting() const { return m_sorting; }
    /// The column that the rows are sorted by, or -1.
    int sortColumn() const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    struct ShownColumn {
        std::size_t position = 0;
        bool isNumeric = false;
    };

    void arrange();

    const ViewState& m_view;
    report::LazyTable m_table;
    std::vector<ShownColumn> m_columns;
    std::vector<std::uint32_t> m_order;
    report::RowOrder m_sorting;
    bool m_shortensTimes = false;
};

} // namespace stallview::ui
