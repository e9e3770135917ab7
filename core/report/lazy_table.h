#pragma once

#include "core/report/table.h"

#include <functional>

namespace stallview::report {

/// A table whose cells are made when they are asked for, so that a million rows need not be held as cells.
struct LazyTable {
    std::vector<TableColumn> columns;
    std::size_t rowCount = 0;
    std::function<Cell(std::size_t row, std::size_t column)> cell;
    std::function<Place(std::size_t row)> place;

    std::vector<Cell> cellsOf(std::size_t row) const;
};

using RowSink = std::function<void(TableRow)>;

LazyTable lazyTable(Table table);
/// Keeps all the rows that `makeRows` gives to its sink, in a fraction of the memory that a Table would take.
LazyTable packedTable(std::vector<TableColumn> columns, const std::function<void(const RowSink&)>& makeRows);

/// As for a Table.
LazyTable showingOnly(LazyTable table, const QStringList& keys);

} // namespace stallview::report
