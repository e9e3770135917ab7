#pragma once

#include "core/model/span_lane_builder.h"

#include <deque>
#include <list>
#include <map>
#include <unordered_map>
#include <unordered_set>

namespace stallview::trackers {

/// Holds a lane's spans back from their begin until they and all before them have ended, since they may end in any
/// order, or never. Where many wait behind one that is still open, they wait in the store, so that memory stays flat.
class SpanQueue {
public:
    /// Counts the spans that have begun on the lane.
    using Ticket = std::size_t;

    /// `nesting` is the names of the whole spans, on any lane, in which one of the same name began. It adds to them.
    SpanQueue(SpanLaneBuilder& lane, ChunkStore& store, std::unordered_set<NameId>& nesting)
        : m_lane(lane), m_store(store), m_nesting(nesting)
    {
    }

    SpanLaneBuilder& lane() const { return m_lane; }

    /// A span that `mayOutlast` those around it is not taken to end with them.
    Ticket begin(Time time, NameId name, bool mayOutlast);
    Time beginOf(Ticket ticket) { return waiting(ticket).span.range.begin; }
    std::vector<Field>& fieldsOf(Ticket ticket) { return waiting(ticket).fields; }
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

    /// Spans of consecutive tickets. Those that were open when it was stored are in m_longOpen instead.
    struct StoredRun {
        Ticket first = 0;
        Column<Span> spans;
        Column<Field> fields;
    };

    Waiting& waiting(Ticket ticket) { return ticket < m_first ? m_longOpen.at(ticket) : m_waiting[ticket - m_first]; }
    Waiting* stillOpen(Ticket ticket);
    void storeOldest();
    /// False if it has to stop at an open span.
    bool flushStored();
    void flush();

    SpanLaneBuilder& m_lane;
    ChunkStore& m_store;
    std::unordered_set<NameId>& m_nesting;
    /// The next for the lane.
    Ticket m_next = 0;
    std::list<StoredRun> m_stored;
    std::map<Ticket, Waiting> m_longOpen;
    /// The latest spans, from m_first on.
    std::deque<Waiting> m_waiting;
    Ticket m_first = 0;
    /// Those around which no span has ended yet, in order.
    std::vector<Ticket> m_stack;
    std::unordered_map<NameId, Ticket> m_latestOfName;
    Time m_lastEvent = Time::min();
};

} // namespace stallview::trackers
