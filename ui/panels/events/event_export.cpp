#include "ui/panels/events/event_export.h"

#include "core/files/save_file.h"
#include "core/model/text.h"
#include "core/report/event_tables.h"
#include "ui/panels/events/event_model.h"

namespace stallview {
namespace {

QString eventLine(const std::function<QString(int)>& textOfColumn)
{
    QStringList cells;
    for (int column = 0; column < EventModel::ColumnCount; ++column)
        cells << textOfColumn(column);
    return tabbedLine(cells);
}

} // namespace

QString eventsAsText(const Trace& trace, std::span<const EventRecord> events, TimeMode mode)
{
    QString text = eventLine(eventColumnTitle);
    for (const EventRecord& event : events)
        text += eventLine([&](int column) { return eventCellText(trace, event, column, mode); });
    return text;
}

Result<QString> rowsAsText(const EventReader& reader, const EventIndex& index,
                           const std::vector<std::pair<qint64, qint64>>& runs, TimeMode mode,
                           const std::stop_token& stop)
{
    const Result<EventBlock> block = readRows(reader, index, runs.front().first, runs.back().second, stop);
    if (!block)
        return block.error();
    std::vector<EventRecord> events;
    for (const auto& [first, end] : runs) {
        for (qint64 row = first; row < end; ++row)
            events.push_back(*block->at(row));
    }
    return eventsAsText(reader.trace(), events, mode);
}

std::optional<Error> saveEvents(const QString& path, const EventReader& reader, EventQuery query,
                                const std::function<void(Time)>& reached, const std::stop_token& stop)
{
    return saveFile(path, [&](FileOutput& file) {
        EventWriter writer(file, Format::Csv, reader.trace());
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

} // namespace stallview
