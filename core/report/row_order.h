#pragma once

#include "core/report/lazy_table.h"

namespace stallview::report {

/// Which column rows are sorted by, and which way.
struct RowOrder {
    QString columnKey;
    Qt::SortOrder direction = Qt::DescendingOrder;
};

/// The rows' positions, sorted by the column. Equal rows keep their order. Absent values come last in both directions,
/// since they are neither small nor large.
std::vector<std::uint32_t> sortedRows(const LazyTable& table, std::size_t column, Qt::SortOrder direction);

/// Keeps, of any number of items, those that a table of them all would show first.
template <class Item>
class FirstRows {
public:
    /// `cellOf` gives an item's cell in the column that is sorted by.
    FirstRows(std::size_t most, Qt::SortOrder direction, std::function<Cell(const Item&)> cellOf)
        : m_most(most), m_direction(direction), m_cellOf(std::move(cellOf))
    {
    }

    void offer(const Item& item)
    {
        m_items.push_back(item);
        if (m_items.size() > 4 * m_most)
            m_items = take();
    }

    /// In the table's order.
    std::vector<Item> take()
    {
        const LazyTable keys{
            {}, m_items.size(), [this](std::size_t row, std::size_t) { return m_cellOf(m_items[row]); }};
        std::vector<Item> first;
        for (const std::uint32_t row : sortedRows(keys, 0, m_direction)) {
            if (first.size() < m_most)
                first.push_back(m_items[row]);
        }
        return first;
    }

private:
    std::size_t m_most;
    Qt::SortOrder m_direction;
    std::function<Cell(const Item&)> m_cellOf;
    std::vector<Item> m_items;
};

} // namespace stallview::report
