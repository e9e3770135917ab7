#pragma once

#include "ui/panels/events/event_rows.h"
#include "ui/time_format.h"

namespace stallview::ui {

/// As the table shows them but whole, under their headings, with tabs between the cells. Nothing if `eventAt` gives
/// null for one of the rows, or for the row before one.
std::optional<QString> rowsAsText(const Trace& trace, const RowRuns& runs, TimeMode mode,
                                  const std::function<const EventRecord*(qint64)>& eventAt);
Result<QString> decodeRowsAsText(const load::EventReader& reader, const load::EventIndex& index, const RowRuns& runs,
                                 TimeMode mode, const std::stop_token& stop);

/// As CSV. A stop or an error leaves the file as it was.
std::optional<Error> saveEvents(const QString& path, const load::EventReader& reader, EventQuery query,
                                const std::function<void(Time)>& reached, const std::stop_token& stop);

} // namespace stallview::ui
