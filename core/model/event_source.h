#pragma once

#include "core/model/event_record.h"
#include "core/model/result.h"
#include "core/model/trace.h"

#include <functional>
#include <memory>
#include <stop_token>
#include <tuple>

namespace stallview {

struct EventQuery {
    TimeRange range;
    EventFilter filter;
    FieldStyle style = FieldStyle::None;
    /// Decoder processes; 0 means one a core.
    int jobs = 0;
    /// Leaves out the tracer's events where there is a flight recording too.
    bool isFlightOnly = false;
};

struct EventVisitor {
    /// Returns false to end the reading. The record is reused for the next event.
    std::function<bool(const EventRecord&)> take;
    /// Optional. Hears now and then how far the reading has come, even while nothing matches.
    std::function<void(Time)> reached;
};

/// What is known of all the events without decoding them.
struct EventSummary {
    /// It holds every event, and the trace's span. A JVM's events may lie outside that.
    TimeRange range;
    /// The most frequent first.
    std::vector<EventCount> counts;
    /// Every EventRecord::type is less.
    std::uint32_t types = 0;
    /// How many events are left out that the load gave no warning of.
    std::uint64_t unreadable = 0;
};

inline void sortMostFrequentFirst(std::vector<EventCount>& counts)
{
    std::ranges::sort(counts, [](const EventCount& a, const EventCount& b) {
        return std::tie(b.count, a.name) < std::tie(a.count, b.name);
    });
}

/// Decodes the events of a loaded trace again. Any thread may use it.
class EventDecoder {
public:
    virtual ~EventDecoder() = default;

    virtual const EventSummary& summary() const = 0;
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
