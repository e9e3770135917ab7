#pragma once

#include "ui/view_state.h"

#include <QTableView>

#include <functional>

namespace stallview {

class TableModel;

/// Shows a Table, or any other model. It sorts, copies, saves as CSV, and jumps to the row that is clicked or entered.
class TableView : public QTableView {
    Q_OBJECT

public:
    /// Another model gives a row's Place under this role.
    static constexpr int placeRole = Qt::UserRole;

    /// The name is for assistive tools and for the CSV file.
    TableView(ViewState& view, const QString& name);

    /// The rows stay in the table's order until the user sorts; that order is then kept from table to table.
    void setTable(Table table);
    const Table& table() const;
    /// The position in table().rows of a row as it is shown.
    std::size_t tableRow(const QModelIndex& index) const;

    /// Shows a model that the caller keeps. `writeCsv` writes all its rows.
    void setOtherModel(QAbstractItemModel* model, std::function<void(QIODevice&)> writeCsv);

    /// The selected rows, under their headings, with tabs between cells.
    void copySelection() const;
    void writeCsv(QIODevice& out) const;

signals:
    /// After the jump. For a Table, the row is a position in table().rows.
    void rowChosen(std::size_t row);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void choose(const QModelIndex& index);
    void saveCsv();
    void measureColumns();
    void fitColumns();

    ViewState& m_view;
    TableModel* m_model;
    std::function<void(QIODevice&)> m_writeOtherCsv;
    std::vector<int> m_contentWidths;
};

} // namespace stallview

Q_DECLARE_METATYPE(stallview::Place)
