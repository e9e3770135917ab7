#include "ui/panels/parts/share_table.h"

#include "core/model/text.h"
#include "ui/theme.h"
#include "ui/widgets.h"

#include <QHelpEvent>
#include <QPainter>
#include <QPainterPath>
#include <QStyledItemDelegate>
#include <QToolTip>

#include <cmath>

namespace stallview {
namespace {

constexpr double leastNamedShare = 0.005;
constexpr int shareCellPadding = 8;

QString describeBar(const ShareBar& bar)
{
    QStringList lines;
    for (const BarPart& part : bar) {
        if (part.share >= leastNamedShare)
            lines << part.title + ": " + formatShare(part.share);
    }
    return lines.join('\n');
}

void paintShareBar(QPainter& painter, const QRectF& area, const ShareBar& bar)
{
    QPainterPath outline;
    outline.addRoundedRect(area, 2, 2);
    painter.save();
    painter.setClipPath(outline, Qt::IntersectClip);
    painter.fillRect(area, withAlpha(theme().mutedText, 0.12));
    double left = area.left();
    for (const BarPart& part : bar) {
        painter.fillRect(QRectF(left, area.top(), part.share * area.width(), area.height()), part.color);
        left += part.share * area.width();
    }
    painter.restore();
}

} // namespace

Table showingOnly(Table table, const QStringList& keys)
{
    std::vector<std::size_t> order(table.columns.size());
    std::iota(order.begin(), order.end(), 0);
    const auto rank = [&](std::size_t column) { return std::size_t(keys.indexOf(table.columns[column].key)); };
    std::ranges::stable_sort(order, {}, rank);
    const auto reorder = [&](auto& items) {
        std::remove_reference_t<decltype(items)> arranged;
        arranged.reserve(order.size());
        for (const std::size_t position : order)
            arranged.push_back(std::move(items[position]));
        items = std::move(arranged);
    };
    reorder(table.columns);
    for (TableRow& row : table.rows)
        reorder(row.cells);
    for (TableColumn& column : table.columns)
        column.title = keys.contains(column.key) ? column.title : QString();
    return table;
}

class ShareTable::BarDelegate final : public QStyledItemDelegate {
public:
    explicit BarDelegate(ShareTable& table) : QStyledItemDelegate(&table), m_table(table) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        QStyledItemDelegate::paint(painter, option, index);
        if (index.column() != m_table.barColumn())
            return;
        const int valueWidth = option.fontMetrics.horizontalAdvance("88.8 ms") + 2 * shareCellPadding;
        paintShareBar(*painter, option.rect.adjusted(shareCellPadding, 5, -valueWidth, -5),
                      m_table.m_barOf(m_table.tableRow(index)));
    }

    bool helpEvent(QHelpEvent* event, QAbstractItemView* view, const QStyleOptionViewItem& option,
                   const QModelIndex& index) override
    {
        if (!index.isValid() || index.column() != m_table.barColumn())
            return QStyledItemDelegate::helpEvent(event, view, option, index);
        QToolTip::showText(event->globalPos(), plainToolTip(describeBar(m_table.m_barOf(m_table.tableRow(index)))),
                           view);
        return true;
    }

private:
    ShareTable& m_table;
};

void ShareTable::setBars(const QString& columnKey, std::function<ShareBar(std::size_t)> barOf)
{
    m_barKey = columnKey;
    m_barOf = std::move(barOf);
    setItemDelegate(new BarDelegate(*this));
}

void ShareTable::showTable(Table table)
{
    setTable(std::move(table));
    fitToWidth();
}

void ShareTable::selectTableRow(std::size_t row)
{
    for (int shown = 0; shown < model()->rowCount(); ++shown) {
        if (const QModelIndex index = model()->index(shown, 0); tableRow(index) == row)
            return setCurrentIndex(index);
    }
}

int ShareTable::barColumn() const
{
    int shown = 0;
    for (const TableColumn& column : table().columns) {
        if (column.key == m_barKey)
            return shown;
        shown += column.title.isEmpty() ? 0 : 1;
    }
    return -1;
}

/// Numbers keep their width. Spare room goes to the bar and the texts, and a lack of it comes from the longest texts.
void ShareTable::fitToWidth()
{
    constexpr int sampledRows = 60;
    constexpr int narrowestText = 56;
    const int barWidth = std::clamp(viewport()->width() / 7, 50, 220);
    std::vector<int> widths;
    std::vector<int> texts;
    for (int column = 0; column < model()->columnCount(); ++column) {
        int width = fontMetrics().horizontalAdvance(model()->headerData(column, Qt::Horizontal).toString()) + 8;
        for (int row = 0; row < model()->rowCount();
             row += row < sampledRows / 2 ? 1 : 1 + model()->rowCount() / sampledRows)
            width = std::max(width, fontMetrics().horizontalAdvance(model()->index(row, column).data().toString()));
        widths.push_back(width + 2 * shareCellPadding + (column == barColumn() ? barWidth : 0));
        if (model()->headerData(column, Qt::Horizontal, Qt::TextAlignmentRole).toInt() & Qt::AlignLeft)
            texts.push_back(column);
    }
    int spare = viewport()->width() - std::accumulate(widths.begin(), widths.end(), 0);
    for (; spare < 0 && !texts.empty(); ++spare) {
        int& widest = widths[std::ranges::max(texts, {}, [&](int column) { return widths[column]; })];
        if (widest <= narrowestText)
            break;
        --widest;
    }
    for (int column = 0; column < std::ssize(widths); ++column) {
        const int extra = std::max(0, spare / (int(widths.size()) - column));
        spare -= extra;
        setColumnWidth(column, widths[column] + extra);
    }
}

void ShareTable::resizeEvent(QResizeEvent* event)
{
    // Not TableView's, whose own widths would make the scroll bar come and go.
    QTableView::resizeEvent(event); // NOLINT(bugprone-parent-virtual-call)
    fitToWidth();
}

ShareLegend::ShareLegend()
{
    setAccessibleName("Shares");
    setFont(scaledFont(0.92));
    setFixedHeight(fontMetrics().height() + 2);
}

void ShareLegend::setBar(ShareBar bar)
{
    std::erase_if(bar, [](const BarPart& part) { return part.share < leastNamedShare; });
    std::ranges::stable_sort(bar, std::greater(), &BarPart::share);
    m_bar = std::move(bar);
    setAccessibleDescription(describeBar(m_bar));
    setToolTip(plainToolTip(accessibleDescription()));
    update();
}

void ShareLegend::paintEvent(QPaintEvent*)
{
    constexpr int swatch = 9;
    QPainter painter(this);
    painter.setPen(theme().mutedText);
    int left = 0;
    for (const BarPart& part : m_bar) {
        const QString text = part.title + ' ' + QString::number(std::lround(part.share * 100)) + " %";
        const QRect place(left + swatch + 5, 0, fontMetrics().horizontalAdvance(text) + 2, height());
        if (place.right() > width())
            break;
        painter.fillRect(left, (height() - swatch) / 2, swatch, swatch, part.color);
        painter.drawText(place, Qt::AlignVCenter, text);
        left = place.right() + 12;
    }
}

} // namespace stallview
