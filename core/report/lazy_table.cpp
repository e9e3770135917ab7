#include "core/report/lazy_table.h"

#include <QHash>

#include <deque>
#include <memory>

namespace stallview::report {
namespace {

/// Keeps rows by column. A column that has no values takes no room, and each text is held once.
class PackedRows {
public:
    explicit PackedRows(std::size_t columns) : m_columns(columns) {}

    void add(const TableRow& row)
    {
        for (std::size_t i = 0; i < row.cells.size(); ++i) {
            if (std::holds_alternative<std::monostate>(row.cells[i]))
                continue;
            m_columns[i].resize(m_places.size());
            m_columns[i].push_back(std::visit([this](const auto& value) { return pack(value); }, row.cells[i]));
        }
        m_places.push_back(row.place);
    }

    std::size_t size() const { return m_places.size(); }
    const Place& place(std::size_t row) const { return m_places[row]; }
    Cell cell(std::size_t row, std::size_t column) const
    {
        const std::deque<Packed>& cells = m_columns[column];
        return row < cells.size() ? std::visit([this](auto value) { return unpack(value); }, cells[row]) : Cell();
    }

private:
    /// A position in m_large.
    enum class LargeId : std::uint32_t {};
    using Packed =
        std::variant<std::monostate, bool, std::int64_t, double, Count, Bytes, Share, Duration, Time, LargeId>;

    template <class Small>
    Packed pack(const Small& value)
    {
        return value;
    }
    Packed pack(const Nested& nested) { return keep(nested); }
    Packed pack(const NamedShares& shares) { return keep(shares); }
    Packed pack(const QString& text)
    {
        const auto known = m_texts.constFind(text);
        return known != m_texts.constEnd() ? *known : *m_texts.insert(text, keep(text));
    }
    LargeId keep(Cell cell)
    {
        m_large.push_back(std::move(cell));
        return static_cast<LargeId>(m_large.size() - 1);
    }

    template <class Small>
    Cell unpack(Small value) const
    {
        return value;
    }
    Cell unpack(LargeId id) const { return m_large[indexOf(id)]; }

    std::vector<std::deque<Packed>> m_columns;
    std::deque<Place> m_places;
    std::vector<Cell> m_large;
    QHash<QString, LargeId> m_texts;
};

} // namespace

std::vector<Cell> LazyTable::cellsOf(std::size_t row) const
{
    std::vector<Cell> cells;
    cells.reserve(columns.size());
    for (std::size_t column = 0; column < columns.size(); ++column)
        cells.push_back(cell(row, column));
    return cells;
}

LazyTable lazyTable(Table table)
{
    const auto rows = std::make_shared<const std::vector<TableRow>>(std::move(table.rows));
    return {std::move(table.columns), rows->size(),
            [rows](std::size_t row, std::size_t column) { return (*rows)[row].cells[column]; },
            [rows](std::size_t row) { return (*rows)[row].place; }};
}

LazyTable packedTable(std::vector<TableColumn> columns, const std::function<void(const RowSink&)>& makeRows)
{
    const auto rows = std::make_shared<PackedRows>(columns.size());
    makeRows([&](const TableRow& row) { rows->add(row); });
    return {std::move(columns), rows->size(),
            [rows](std::size_t row, std::size_t column) { return rows->cell(row, column); },
            [rows](std::size_t row) { return rows->place(row); }};
}

LazyTable showingOnly(LazyTable table, const QStringList& keys)
{
    // A row of the columns' positions tells where each of them goes.
    Table positions{table.columns, {TableRow()}};
    for (std::size_t i = 0; i < table.columns.size(); ++i)
        positions.rows.front().cells.emplace_back(static_cast<std::int64_t>(i));
    positions = showingOnly(std::move(positions), keys);
    table.columns = positions.columns;
    table.cell = [cell = std::move(table.cell), from = positions.rows.front().cells](std::size_t row,
                                                                                     std::size_t column) {
        return cell(row, static_cast<std::size_t>(std::get<std::int64_t>(from[column])));
    };
    return table;
}

} // namespace stallview::report
