#include "ui/panels/parts/share_table.h"

#include "core/model/text.h"
#include "core/report/pause_text.h"
#include "ui/theme.h"
#include "ui/widgets.h"

#include <QHelpEvent>
#include <QPainter>
#include <QPainterPath>
#include <QStyledItemDelegate>
#include <QToolTip>

namespace stallview::ui {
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

class ShareTable::BarDelegate final : public QStyledItemDelegate {
public:
    explicit BarDelegate(ShareTable& table) : QStyledItemDelegate(&table), m_table(table) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        QStyledItemDelegate::paint(painter, option, index);
        if (index.column() != m_table.barColumn())
            return;
        const int valueWidth = option.fontMetrics.horizontalAdvance("88.8 ms") + 2 * shareCellPadding;
        const std::size_t row = m_table.tableRow(index);
        QRectF area = option.rect.adjusted(shareCellPadding, 5, -valueWidth, -5);
        // A row of several lines has the same bar as the others.
        const double excess = std::max(0.0, area.height() - option.fontMetrics.height() * 0.8) / 2;
        area.adjust(0, excess, 0, -excess);
        if (m_table.m_lengthOf)
            area.setWidth(std::max(2.0, area.width() * m_table.m_lengthOf(row)));
        paintShareBar(*painter, area, m_table.m_barOf(row));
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

int ShareTable::barColumn() const
{
    int shown = 0;
    for (const report::TableColumn& column : source().columns) {
        if (column.key == m_barKey)
            return shown;
        shown += column.title.isEmpty() ? 0 : 1;
    }
    return -1;
}

int ShareTable::extraWidth(int column) const
{
    return column == barColumn() ? std::clamp((viewport()->width() - 300) / 5, 50, 220) : 0;
}

ShareBar namedParts(ShareBar bar)
{
    std::erase_if(bar, [](const BarPart& part) { return part.share < leastNamedShare; });
    std::ranges::stable_sort(bar, std::greater(), &BarPart::share);
    return bar;
}

ShareLegend::ShareLegend()
{
    setAccessibleName("Shares");
    setFont(scaledFont(0.92));
    setFixedHeight(fontMetrics().height() + 2);
}

void ShareLegend::setBar(ShareBar bar)
{
    m_bar = namedParts(std::move(bar));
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
        const QString text = part.title + ' ' + report::wholePercent(part.share);
        const QRect place(left + swatch + 5, 0, fontMetrics().horizontalAdvance(text) + 2, height());
        if (place.right() > width())
            break;
        painter.fillRect(left, (height() - swatch) / 2, swatch, swatch, part.color);
        painter.drawText(place, Qt::AlignVCenter, text);
        left = place.right() + 12;
    }
}

} // namespace stallview::ui
