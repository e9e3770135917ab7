#pragma once

#include "core/report/table.h"

#include <QIODevice>

#include <functional>
#include <memory>

namespace stallview::report {

enum class Format : std::uint8_t { Text, Csv, Json };

/// Prints rows as they come, in bounded memory. JSON is an array with one object a line.
class TableWriter {
public:
    TableWriter(QIODevice& out, Format format, std::vector<TableColumn> columns, Time origin);
    TableWriter(const TableWriter&) = delete;
    TableWriter& operator=(const TableWriter&) = delete;
    ~TableWriter();

    void add(const std::vector<Cell>& cells);
    using CellSink = std::function<void(const std::vector<Cell>&)>;
    /// Adds the rows that `makeRows(index, sink)` gives for each index below the count, in that order. They are made
    /// on all cores at once.
    void addInParallel(std::size_t count, const std::function<void(std::size_t, const CellSink&)>& makeRows);

private:
    class Encoder;

    struct TextCell {
        std::uint32_t bytes = 0;
        /// In UTF-16 units.
        std::uint32_t width = 0;
        bool isNumeric = false;
    };

    /// Empties it.
    void write(Encoder& encoder);
    void writeHeldText();

    QIODevice& m_out;
    Format m_format;
    std::vector<TableColumn> m_columns;
    Time m_origin;
    bool m_hasRows = false;
    std::unique_ptr<Encoder> m_encoder;
    /// Text rows wait here until the widths of their columns are known. These have only the columns with a title.
    QByteArray m_heldText;
    std::vector<TextCell> m_heldCells;
    std::vector<std::uint32_t> m_widths;
    std::vector<bool> m_alignRight;
};

void writeTable(QIODevice& out, Format format, const Table& table, Time origin);

/// One named value of a summary.
struct Figure {
    TableColumn name;
    Cell value;
};

/// Prints one record: a JSON object, a CSV header and row, or a line a figure.
void writeFigures(QIODevice& out, Format format, const std::vector<Figure>& figures, Time origin);

/// The table as a cell, to nest it in a summary.
Nested nestedTable(const Table& table, Time origin);

} // namespace stallview::report
