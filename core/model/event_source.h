#pragma once

#include "core/model/event_record.h"
#include "core/model/result.h"
#include "core/model/trace.h"

#include <functional>
#include <memory>
#include <stop_token>

namespace stallview {

struct EventQuery {
    TimeRange range;
    EventFilter filter;
    FieldStyle style = FieldStyle::None;
    /// Decoder processes; 0 means one a core.
    int jobs = 0;
};

struct EventVisitor {
    /// Returns false to end the reading. The record is reused for the next event.
    std::function<bool(const EventRecord&)> take;
    /// Optional. Hears now and then how far the reading has come, even while nothing matches.
    std::function<void(Time)> reached;
};

/// Decodes the events of a loaded trace again. Any thread may use it.
class EventDecoder {
public:
    virtual ~EventDecoder() = default;

    /// Gives the events in time order, and in the same order each time. Blocks until the range or the visitor ends
    /// it or the stop is requested. Its memory is bounded.
    [[nodiscard]] virtual std::optional<Error> read(const EventQuery& query, const EventVisitor& visitor,
                                                    const std::stop_token& stop) const = 0;
};

/// Knows where a trace's events are, since the trace itself keeps only what they mean.
class EventSource {
public:
    virtual ~EventSource() = default;

    virtual Result<std::shared_ptr<const EventDecoder>> openEvents(TracePtr trace,
                                                                   const std::stop_token& stop) const = 0;
};

inline Error changedSinceOpened(const QString& path)
{
    return {path + ": has changed since it was opened. Open it again."};
}

} // namespace stallview
