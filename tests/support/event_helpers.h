#pragma once

#include "core/load/event_reader.h"

namespace stallview::test {

inline load::EventReader readerOf(const TracePtr& trace)
{
    Result<load::EventReader> reader = load::EventReader::open(trace);
    if (!reader)
        qFatal("%s", qPrintable(reader.error().message));
    return std::move(*reader);
}

inline TimeRange wholeOf(const Trace& trace)
{
    return {trace.extent.begin, trace.extent.end + 1ns};
}

inline std::vector<EventRecord> eventsOf(const load::EventReader& reader, const EventQuery& query)
{
    std::vector<EventRecord> events;
    const auto take = [&](const EventRecord& event) {
        events.push_back(event);
        return true;
    };
    if (const std::optional<Error> error = reader.read(query, {take}))
        qFatal("%s", qPrintable(error->message));
    return events;
}

} // namespace stallview::test
