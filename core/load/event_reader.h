#pragma once

#include "core/model/event_source.h"

namespace stallview::load {

/// False for GC logs alone.
bool hasEventsToList(const Trace& trace);

/// Adds up events by name.
class EventCounter {
public:
    void add(const EventRecord& event);
    /// The most frequent first, like Trace::eventCounts.
    std::vector<EventCount> counts() const;

private:
    std::vector<EventCount> m_byType;
};

/// Decodes a loaded trace's events again, the tracer's and the flight recordings', in time order. Any thread may use
/// it.
class EventReader {
public:
    /// The trace must have events to list.
    static Result<EventReader> open(TracePtr trace, const std::stop_token& stop = {});

    const Trace& trace() const { return *m_trace; }
    const EventSummary& summary() const { return m_decoder->summary(); }
    /// Says what is left out. Usually empty.
    QString warning() const;

    /// Blocks until the range or the visitor ends it or the stop is requested. Its memory is bounded.
    [[nodiscard]] std::optional<Error> read(const EventQuery& query, const EventVisitor& visitor,
                                            const std::stop_token& stop = {}) const;
    /// Decodes nothing where the load's own counts tell.
    Result<std::vector<EventCount>> count(const EventQuery& query, const std::stop_token& stop = {}) const;

private:
    EventReader(TracePtr trace, std::shared_ptr<const EventDecoder> decoder)
        : m_trace(std::move(trace)), m_decoder(std::move(decoder))
    {
    }

    TracePtr m_trace;
    std::shared_ptr<const EventDecoder> m_decoder;
};

} // namespace stallview::load
