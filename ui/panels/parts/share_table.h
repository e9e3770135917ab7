#pragma once

#include "ui/panels/parts/table_view.h"

namespace stallview::ui {

struct BarPart {
    QColor color;
    double share = 0;
    QString title;
};

/// From left to right. The shares add up to one at most.
using ShareBar = std::vector<BarPart>;

/// Those that are large enough for a legend, the largest first.
ShareBar namedParts(ShareBar bar);

/// A table in which one column has a stacked bar beside its value.
class ShareTable : public TableView {
public:
    using TableView::TableView;

    /// `barOf` gets a position in the table's rows.
    void setBars(const QString& columnKey, std::function<ShareBar(std::size_t row)> barOf);
    /// Makes each bar take only this share of the column, so that the rows can be compared.
    void setBarLengths(std::function<double(std::size_t row)> lengthOf) { m_lengthOf = std::move(lengthOf); }

protected:
    int extraWidth(int column) const override;

private:
    class BarDelegate;

    int barColumn() const;

    QString m_barKey;
    std::function<ShareBar(std::size_t)> m_barOf;
    std::function<double(std::size_t)> m_lengthOf;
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

} // namespace stallview::ui
