#pragma once

#include "core/load/event_index.h"
#include "ui/time_format.h"

#include <span>

namespace stallview {

/// As the table shows them but whole, under their headings, with tabs between the cells.
QString eventsAsText(const Trace& trace, std::span<const EventRecord> events, TimeMode mode);
/// The same for half-open runs of rows, in order, which it decodes.
Result<QString> rowsAsText(const EventReader& reader, const EventIndex& index,
                           const std::vector<std::pair<qint64, qint64>>& runs, TimeMode mode,
                           const std::stop_token& stop);

/// As CSV. A stop or an error leaves the file as it was.
std::optional<Error> saveEvents(const QString& path, const EventReader& reader, EventQuery query,
                                const std::function<void(Time)>& reached, const std::stop_token& stop);

} // namespace stallview
