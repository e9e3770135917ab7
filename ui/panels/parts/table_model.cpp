#include "ui/panels/parts/table_model.h"

#include "ui/panels/parts/jump_table.h"
#include "ui/theme.h"
#include "ui/widgets.h"

#include <QThreadPool>

#include <algorithm>
#include <numeric>

namespace stallview::ui {

void TableModel::setTable(report::LazyTable table)
{
    beginResetModel();
    // Freeing a large table takes longer than a frame.
    QThreadPool::globalInstance()->start(
        [old = std::make_shared<report::LazyTable>(std::exchange(m_table, std::move(table)))] { *old = {}; });
    m_columns.clear();
    for (std::size_t i = 0; i < m_table.columns.size(); ++i) {
        if (m_table.columns[i].title.isEmpty())
            continue;
        report::Cell firstValue;
        for (std::size_t row = 0; row < m_table.rowCount && firstValue.index() == 0; ++row)
            firstValue = m_table.cell(row, i);
        m_columns.push_back({i, firstValue.index() == 0 || report::isNumeric(firstValue)});
    }
    arrange();
    endResetModel();
}

int TableModel::sortColumn() const
{
    const auto found = std::ranges::find_if(
        m_columns, [this](ShownColumn column) { return m_table.columns[column.position].key == m_sorting.columnKey; });
    return found == m_columns.end() ? -1 : static_cast<int>(found - m_columns.begin());
}

void TableModel::arrange()
{
    if (sortColumn() >= 0) {
        m_order = report::sortedRows(m_table, m_columns[sortColumn()].position, m_sorting.direction);
    } else {
        m_order.resize(m_table.rowCount);
        std::iota(m_order.begin(), m_order.end(), 0);
    }
}

void TableModel::sort(int column, Qt::SortOrder order)
{
    if (column < 0 || column >= columnCount())
        return;
    beginResetModel();
    m_sorting = {keyOf(column), order};
    arrange();
    endResetModel();
}

int TableModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_order.size());
}

int TableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_columns.size());
}

QString TableModel::text(const QModelIndex& index, bool shortensTimes) const
{
    const report::Cell cell = m_table.cell(m_order[index.row()], m_columns[index.column()].position);
    const Time* time = std::get_if<Time>(&cell);
    return time ? m_view.timeText(*time, shortensTimes ? std::optional(3) : std::nullopt) : report::cellText(cell, {});
}

QVariant TableModel::data(const QModelIndex& index, int role) const
{
    const std::size_t row = m_order[index.row()];
    switch (role) {
    case Qt::DisplayRole:
    case Qt::EditRole:
        return text(index, m_shortensTimes && role == Qt::DisplayRole);
    case Qt::ToolTipRole: {
        const QString whole = text(index, false);
        return isNumericColumn(index.column()) && whole == text(index, m_shortensTimes) ? QString()
                                                                                        : plainToolTip(whole);
    }
    case Qt::TextAlignmentRole:
        return headerData(index.column(), Qt::Horizontal, role);
    case Qt::ForegroundRole: {
        const report::Cell cell = m_table.cell(row, m_columns[index.column()].position);
        return cell.index() == 0 || cell == report::Cell(0ns) ? withAlpha(theme().mutedText, 0.7) : QVariant();
    }
    case JumpTable::placeRole:
        return QVariant::fromValue(m_table.place(row));
    default:
        return {};
    }
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section >= columnCount())
        return {};
    if (role == Qt::InitialSortOrderRole)
        return isNumericColumn(section) ? Qt::DescendingOrder : Qt::AscendingOrder;
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(Qt::AlignVCenter | (isNumericColumn(section) ? Qt::AlignRight : Qt::AlignLeft));
    const QString& title = m_table.columns[m_columns[section].position].title;
    if (role != Qt::DisplayRole || section != sortColumn())
        return role == Qt::DisplayRole || role == Qt::EditRole ? title : QVariant();
    // The style's own indicator would lie on a title that is aligned right.
    const QString arrow = m_sorting.direction == Qt::AscendingOrder ? "↑" : "↓";
    return isNumericColumn(section) ? arrow + title : title + arrow;
}

} // namespace stallview::ui
