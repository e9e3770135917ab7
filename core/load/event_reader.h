#pragma once

#include "core/ctf/packets/source.h"
#include "core/model/event_record.h"
#include "core/model/trace.h"

#include <functional>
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

/// Adds up events by name.
class EventCounter {
public:
    void add(const EventRecord& event);
    /// The most frequent first, like Trace::eventCounts.
    std::vector<EventCount> counts() const;

private:
    std::vector<EventCount> m_byType;
};

/// Decodes the events of a loaded trace again, in the order of the load. Any thread may use it.
class EventReader {
public:
    /// The trace must have an event source.
    static Result<EventReader> open(TracePtr trace, const std::stop_token& stop = {});

    const Trace& trace() const { return *m_trace; }

    /// Blocks until the range or the visitor ends it or the stop is requested. Its memory is bounded.
    [[nodiscard]] std::optional<Error> read(const EventQuery& query, const EventVisitor& visitor,
                                            const std::stop_token& stop = {}) const;
    /// Decodes nothing where the load's own counts tell.
    Result<std::vector<EventCount>> count(const EventQuery& query, const std::stop_token& stop = {}) const;

private:
    EventReader(TracePtr trace, ctf::Recording recording);

    ctf::Recording streamsFor(const EventFilter& filter) const;

    struct Type {
        QString name;
        std::uint32_t number = 0;
    };

    TracePtr m_trace;
    ctf::Recording m_recording;
    /// By source and position in its metadata.
    std::vector<std::vector<Type>> m_types;
};

} // namespace stallview
