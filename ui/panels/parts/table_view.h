#pragma once

#include "core/report/row_order.h"
#include "ui/panels/parts/jump_table.h"

namespace stallview::ui {

class TableModel;

/// Shows a Table. It sorts, copies and saves as CSV, under a file name made of its own.
class TableView : public JumpTable {
    Q_OBJECT

public:
    TableView(ViewState& view, const QString& name);

    /// The rows stay in the table's order until the user sorts; that order is then kept from table to table.
    void setTable(report::LazyTable table);
    void setTable(report::Table table) { setTable(report::lazyTable(std::move(table))); }
    /// Says that the table just set is only a part, as the note explains. A copy of all its rows ends with the note,
    /// and a saved file has these columns and the rows that `allRows` makes.
    void setPartOf(const QString& note, std::vector<report::TableColumn> columns,
                   std::function<void(const report::RowSink&)> allRows);
    /// Has them start with the largest of that column first.
    void setFirstSort(const QString& columnKey);
    /// Its key is empty while the rows are in the table's order.
    const report::RowOrder& sorting() const;
    const report::LazyTable& source() const;
    /// Makes every row at once, so it is for small tables.
    report::Table table() const;
    /// The position in the table of a row as it is shown.
    std::size_t tableRow(const QModelIndex& index) const;
    /// Makes the row, by its position in the table, the current one.
    void selectTableRow(std::size_t row);

    /// The selected rows, under their headings, with tabs between cells.
    void copySelection() const;
    void writeCsv(QIODevice& out) const;

signals:
    /// After the jump. The row is a position in the table.
    void rowChosen(std::size_t row);
    /// By the user.
    void sorted();

protected:
    /// What a column needs beyond its text.
    virtual int extraWidth(int /*column*/) const { return 0; }
    void resizeEvent(QResizeEvent* event) override;

private:
    struct ColumnWidths {
        int title = 0;
        int whole = 0;
        /// With times to the millisecond.
        int shortened = 0;
    };

    void sortBy(int column, Qt::SortOrder order);
    void sortByNeighbour(int step);
    void saveCsv();
    void measureColumns();
    void fitColumns();

    TableModel* m_model;
    QString m_partNote;
    std::vector<report::TableColumn> m_allColumns;
    std::function<void(const report::RowSink&)> m_allRows;
    std::vector<ColumnWidths> m_widths;
};

} // namespace stallview::ui
