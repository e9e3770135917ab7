#pragma once

#include "ui/panels/parts/table_view.h"

namespace stallview {

struct BarPart {
    QColor color;
    double share = 0;
    QString title;
};

/// From left to right. The shares add up to one at most.
using ShareBar = std::vector<BarPart>;

/// The table with these columns shown, in this order. The others remain for CSV.
Table showingOnly(Table table, const QStringList& keys);

/// A table that never scrolls sideways if it can shorten its texts. One column may have a stacked bar by its value.
class ShareTable : public TableView {
public:
    using TableView::TableView;

    /// `barOf` gets a position in the table's rows.
    void setBars(const QString& columnKey, std::function<ShareBar(std::size_t row)> barOf);
    void showTable(Table table);
    /// Makes the row, by its position in the table, the current one.
    void selectTableRow(std::size_t row);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    class BarDelegate;

    int barColumn() const;
    void fitToWidth();

    QString m_barKey;
    std::function<ShareBar(std::size_t)> m_barOf;
};

/// Names the colours of a bar, with their shares, on one line.
class ShareLegend : public QWidget {
public:
    ShareLegend();
    void setBar(ShareBar bar);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    ShareBar m_bar;
};

} // namespace stallview
