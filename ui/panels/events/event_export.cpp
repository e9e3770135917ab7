#include "ui/panels/events/event_export.h"

#include "core/files/save_file.h"
#include "core/model/text.h"
#include "core/report/event_tables.h"
#include "ui/panels/events/event_model.h"

namespace stallview::ui {
namespace {

QString eventLine(const std::function<QString(int)>& textOfColumn)
{
    QStringList cells;
    for (int column = 0; column < EventModel::ColumnCount; ++column)
        cells << textOfColumn(column);
    return tabbedLine(cells);
}

} // namespace

std::optional<QString> rowsAsText(const Trace& trace, const RowRuns& runs, TimeMode mode,
                                  const std::function<const EventRecord*(qint64)>& eventAt)
{
    QString text = eventLine(eventColumnTitle);
    for (const auto& [first, end] : runs) {
        for (qint64 row = first; row < end; ++row) {
            const EventRecord* previous = row > 0 ? eventAt(row - 1) : nullptr;
            const EventRecord* event = eventAt(row);
            if (!event || (row > 0 && !previous))
                return std::nullopt;
            text += eventLine([&](int column) { return eventCellText(trace, *event, previous, column, mode); });
        }
    }
    return text;
}

Result<QString> decodeRowsAsText(const load::EventReader& reader, const load::EventIndex& index, const RowRuns& runs,
                                 TimeMode mode, const std::stop_token& stop)
{
    const Result<load::EventBlock> block =
        load::readRows(reader, index, std::max<qint64>(runs.front().first - 1, 0), runs.back().second, stop);
    if (!block)
        return block.error();
    return rowsAsText(reader.trace(), runs, mode, [&](qint64 row) { return block->at(row); }).value_or(QString());
}

std::optional<Error> saveEvents(const QString& path, const load::EventReader& reader, EventQuery query,
                                const std::function<void(Time)>& reached, const std::stop_token& stop)
{
    return files::saveFile(path, [&](files::FileOutput& file) {
        report::EventWriter writer(file, report::Format::Csv, reader.trace());
        query.style = writer.style();
        const auto take = [&](const EventRecord& event) {
            writer.add(event);
            return !file.hasFailed();
        };
        if (const std::optional<Error> error = reader.read(query, {take, reached}, stop))
            file.fail(error->message);
        else if (stop.stop_requested())
            file.fail("it was cancelled");
    });
}

} // namespace stallview::ui
