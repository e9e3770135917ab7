#pragma once

#include "core/report/table.h"

#include <QHash>
#include <QIODevice>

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

private:
    struct EncodedColumn {
        /// The comma and key before each value.
        QByteArray prefix;
        /// Names repeat from row to row.
        QHash<QString, QByteArray> texts;
        /// Nested data often repeats that of the row before, and is slow to write.
        QJsonValue lastValue = QJsonValue::Undefined;
        QByteArray lastEncoded;
    };

    void writeData(const std::vector<Cell>& cells);
    void writeHeldText();

    QIODevice& m_out;
    Format m_format;
    std::vector<TableColumn> m_columns;
    Time m_origin;
    bool m_hasRows = false;
    std::vector<EncodedColumn> m_encoded;
    QByteArray m_line;
    /// Text rows wait here until the widths of their columns are known.
    std::vector<QStringList> m_held;
    std::vector<qsizetype> m_widths;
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
