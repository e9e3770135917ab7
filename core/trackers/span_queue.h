#pragma once

#include "core/model/span_lane_builder.h"

#include <deque>
#include <unordered_map>
#include <unordered_set>

namespace stallview::trackers {

/// Holds a lane's spans back from their begin until they and all before them have ended, since they may end in any
/// order, or never.
class SpanQueue {
public:
    /// Counts the spans that have begun on the lane.
    using Ticket = std::size_t;

    /// `nesting` is the names of the whole spans, on any lane, in which one of the same name began. It adds to them.
    SpanQueue(SpanLaneBuilder& lane, std::unordered_set<NameId>& nesting) : m_lane(lane), m_nesting(nesting) {}

    SpanLaneBuilder& lane() const { return m_lane; }

    /// A span that `mayOutlast` those around it is not taken to end with them.
    Ticket begin(Time time, NameId name, bool mayOutlast);
    Time beginOf(Ticket ticket) const { return m_waiting[ticket - m_first].span.range.begin; }
    std::vector<Field>& fieldsOf(Ticket ticket) { return m_waiting[ticket - m_first].fields; }
    void end(Ticket ticket, Time time);
    /// Its end will not come. It is shown up to the time at most, and not past signs that it was over.
    void abandon(Ticket ticket, Time time);
    /// An end without a begin. It is shown from the time on at most, and not before the lane's last begin or end.
    void addEnd(NameId name, TimeRange range, std::vector<Field> fields);

private:
    struct Waiting {
        Span span;
        std::vector<Field> fields;
        bool isOpen = true;
        bool mayOutlast = false;
        /// When a span that it began in ended.
        Time outerEnd = Time::max();
        /// When the next of its name began.
        Time nextBegin = Time::max();
    };

    Waiting* stillOpen(Ticket ticket);
    void flush();

    SpanLaneBuilder& m_lane;
    std::unordered_set<NameId>& m_nesting;
    std::deque<Waiting> m_waiting;
    Ticket m_first = 0;
    /// Those around which no span has ended yet, in order.
    std::vector<Ticket> m_stack;
    std::unordered_map<NameId, Ticket> m_latestOfName;
    Time m_lastEvent = Time::min();
};

} // namespace stallview::trackers
