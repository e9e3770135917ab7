#include "ui/panels/parts/sentence_list.h"

#include "core/model/text.h"
#include "ui/theme.h"
#include "ui/widgets.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QPainter>
#include <QStandardItemModel>
#include <QStyledItemDelegate>

namespace stallview::ui {
namespace {

constexpr int noteRole = Qt::AccessibleDescriptionRole;
constexpr int stripeRole = JumpTable::placeRole + 1;
constexpr QMargins sentenceMargins(20, 3, 8, 3);

QFont noteFont()
{
    return scaledFont(0.92);
}

int heightOfItem(const QModelIndex& index, const QFontMetrics& metrics, int width)
{
    const QRect room = QRect(0, 0, width, 0) - sentenceMargins;
    return metrics
               .boundingRect(room.x(), 0, room.width(), 0, Qt::TextWordWrap, withUnitsAttached(index.data().toString()))
               .height() +
           (index.data(noteRole).toString().isEmpty() ? 0 : QFontMetrics(noteFont()).height()) + sentenceMargins.top() +
           sentenceMargins.bottom();
}

class SentenceDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const QRect text = option.rect - sentenceMargins;
        painter->save();
        const bool isSelected = option.state & QStyle::State_Selected;
        painter->fillRect(option.rect, mixed(theme().base, theme().accent, isSelected ? 0.16 : 0));
        painter->setPen(theme().text);
        painter->drawText(text, Qt::TextWordWrap, withUnitsAttached(index.data().toString()));
        painter->setPen(theme().mutedText);
        painter->setFont(noteFont());
        painter->drawText(
            text, Qt::AlignBottom,
            painter->fontMetrics().elidedText(index.data(noteRole).toString(), Qt::ElideRight, text.width()));
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(Qt::NoPen);
        painter->setBrush(index.data(stripeRole).value<QColor>());
        painter->drawRoundedRect(QRectF(option.rect.left() + 8, text.top() + 1, 5, text.height() - 2), 2, 2);
        painter->restore();
    }
};

} // namespace

SentenceList::SentenceList(ViewState& view, const QString& name, Height height)
    : JumpTable(view, name), m_height(height)
{
    setModel(new QStandardItemModel(0, 1, this));
    setItemDelegate(new SentenceDelegate(this));
    setAlternatingRowColors(false);
    setFrameShape(NoFrame);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    if (height == Height::FitsItems)
        setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    horizontalHeader()->hide();
    horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    viewport()->setCursor(Qt::PointingHandCursor);
    addCommand("&Copy", QKeySequence::Copy, [this] { copySelection(); });
}

void SentenceList::setItems(const std::vector<Item>& items)
{
    auto& rows = *static_cast<QStandardItemModel*>(model());
    selectionModel()->reset();
    rows.setRowCount(0);
    for (const Item& item : items) {
        auto* row = new QStandardItem(printable(item.sentence));
        row->setData(printable(item.note), noteRole);
        row->setData(item.color, stripeRole);
        row->setData(QVariant::fromValue(item.place), placeRole);
        rows.appendRow(row);
    }
    fitRows();
}

void SentenceList::resizeEvent(QResizeEvent* event)
{
    JumpTable::resizeEvent(event);
    fitRows();
}

void SentenceList::fitRows()
{
    for (int row = 0; row < model()->rowCount(); ++row)
        setRowHeight(row, heightOfItem(model()->index(row, 0), fontMetrics(), viewport()->width()));
    if (m_height == Height::FitsItems)
        setFixedHeight(verticalHeader()->length() + 2 * frameWidth());
}

void SentenceList::copySelection() const
{
    QModelIndexList rows = selectionModel()->selectedRows();
    std::ranges::sort(rows, {}, &QModelIndex::row);
    QStringList lines;
    for (const QModelIndex& row : rows)
        lines << spreadsheetText(row.data().toString());
    QGuiApplication::clipboard()->setText(lines.join('\n'));
}

} // namespace stallview::ui
