#pragma once

#include "core/report/io_tables.h"

namespace stallview::test {

/// The table's cells under those keys, as "sda 4096; sdb null".
inline QString toldCells(const report::ResourceTable& source, const Trace& trace, const QStringList& keys,
                         std::optional<TimeRange> range = {}, const QString& filter = {})
{
    const report::Table table =
        report::showingOnly(source.make(trace, range.value_or(TimeRange{trace.extent.begin, trace.extent.end + 1ns}),
                                        {analysis::ThreadFilter(filter)}, {}),
                            keys);
    QStringList rows;
    for (const report::TableRow& row : table.rows) {
        QStringList cells;
        for (qsizetype i = 0; i < keys.size(); ++i) {
            const QJsonValue value = report::cellJson(row.cells[i]);
            cells << (value.isNull()     ? "null"
                      : value.isString() ? value.toString()
                                         : QString::number(value.toInteger()));
        }
        rows << cells.join(' ');
    }
    return rows.join("; ");
}

} // namespace stallview::test
