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

/// A table in which one column has a stacked bar beside its value.
class ShareTable : public TableView {
public:
    using TableView::TableView;

    /// `barOf` gets a position in the table's rows.
    void setBars(const QString& columnKey, std::function<ShareBar(std::size_t row)> barOf);

protected:
    int extraWidth(int column) const override;

private:
    class BarDelegate;

    int barColumn() const;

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
