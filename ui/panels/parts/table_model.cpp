#include "ui/panels/parts/table_model.h"

#include "ui/panels/parts/jump_table.h"
#include "ui/theme.h"
#include "ui/widgets.h"

#include <QThreadPool>

#include <algorithm>
#include <numeric>

namespace stallview {
namespace {

/// Numbers are sorted apart from their rows, which lie all over the memory.
struct CellAsSortKey {
    long double operator()(std::monostate) const { return std::numeric_limits<long double>::lowest(); }
    long double operator()(Duration duration) const { return duration.count(); }
    long double operator()(Time time) const { return toNs(time); }
    template <class T>
    long double operator()(const T& cell) const
    {
        if constexpr (std::is_arithmetic_v<T>)
            return cell;
        else if constexpr (requires { cell.value; })
            return cell.value;
        else
            return 0;
    }
};

template <class KeyOf>
void sortPositions(std::vector<std::uint32_t>& positions, Qt::SortOrder order, KeyOf keyOf)
{
    using Keyed = std::pair<decltype(keyOf(0)), std::uint32_t>;
    std::vector<Keyed> keyed;
    keyed.reserve(positions.size());
    for (const std::uint32_t position : positions)
        keyed.emplace_back(keyOf(position), position);
    std::stable_sort(keyed.begin(), keyed.end(), [order](const Keyed& left, const Keyed& right) {
        return order == Qt::AscendingOrder ? left.first < right.first : right.first < left.first;
    });
    std::ranges::transform(keyed, positions.begin(), &Keyed::second);
}

} // namespace

void TableModel::setTable(Table table)
{
    beginResetModel();
    // Freeing a large table takes longer than a frame.
    QThreadPool::globalInstance()->start(
        [old = std::make_shared<Table>(std::exchange(m_table, std::move(table)))] { *old = {}; });
    m_columns.clear();
    for (std::size_t i = 0; i < m_table.columns.size(); ++i) {
        if (m_table.columns[i].title.isEmpty())
            continue;
        const auto firstValue =
            std::ranges::find_if(m_table.rows, [i](const TableRow& row) { return row.cells[i].index() != 0; });
        m_columns.push_back({i, firstValue == m_table.rows.end() || isNumeric(firstValue->cells[i])});
    }
    arrange();
    endResetModel();
}

int TableModel::sortColumn() const
{
    const auto found = std::ranges::find_if(
        m_columns, [this](ShownColumn column) { return m_table.columns[column.position].key == m_sortKey; });
    return found == m_columns.end() ? -1 : static_cast<int>(found - m_columns.begin());
}

void TableModel::arrange()
{
    m_order.resize(m_table.rows.size());
    std::iota(m_order.begin(), m_order.end(), 0);
    if (sortColumn() < 0)
        return;
    const ShownColumn column = m_columns[sortColumn()];
    const auto cell = [&](std::uint32_t row) -> const Cell& { return m_table.rows[row].cells[column.position]; };
    if (column.isNumeric)
        sortPositions(m_order, m_sortOrder, [&](std::uint32_t row) { return std::visit(CellAsSortKey(), cell(row)); });
    else
        sortPositions(m_order, m_sortOrder, [&](std::uint32_t row) { return cellText(cell(row), {}).toCaseFolded(); });
}

void TableModel::sort(int column, Qt::SortOrder order)
{
    if (column < 0 || column >= columnCount())
        return;
    beginResetModel();
    m_sortKey = m_table.columns[m_columns[column].position].key;
    m_sortOrder = order;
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

QVariant TableModel::data(const QModelIndex& index, int role) const
{
    const TableRow& row = m_table.rows[m_order[index.row()]];
    const Cell& cell = row.cells[m_columns[index.column()].position];
    switch (role) {
    case Qt::DisplayRole:
        return std::holds_alternative<Time>(cell) ? m_view.timeText(std::get<Time>(cell)) : cellText(cell, {});
    case Qt::ToolTipRole:
        return isNumericColumn(index.column()) ? QString() : plainToolTip(cellText(cell, {}));
    case Qt::TextAlignmentRole:
        return headerData(index.column(), Qt::Horizontal, role);
    case Qt::ForegroundRole:
        return cell.index() == 0 || cell == Cell(0ns) ? withAlpha(theme().mutedText, 0.7) : QVariant();
    case JumpTable::placeRole:
        return QVariant::fromValue(row.place);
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
    const QString arrow = m_sortOrder == Qt::AscendingOrder ? "↑" : "↓";
    return isNumericColumn(section) ? arrow + title : title + arrow;
}

} // namespace stallview
