#pragma once

#include "core/model/io.h"

#include <map>
#include <optional>

namespace stallview::trackers {

/// What the events of the block layer have in common.
struct BlockEvent {
    Time time;
    DiskRequest::Kind kind = DiskRequest::Kind::Read;
    /// In units of 512 bytes, whatever the disk's own are.
    std::uint64_t sector = 0;
    std::uint32_t sectors = 0;
    /// Unknown unless the event happened in a thread that can have asked.
    ThreadId thread = ThreadId::Unknown;
    NameId file = NameId::None;
};

/// How many requests were waiting or in flight, as far as the events tell.
struct DepthEvidence {
    std::vector<Time> arrivals;
    std::vector<Time> departures;
    /// Where requests with a missing event may have been in the queue. In no order.
    std::vector<TimeRange> doubts;
};

/// Pairs the events of one disk's requests. They carry no id, and a request grows as others are merged into it, which
/// few recordings tell. So each step takes over whatever earlier steps left within its sectors.
class BlockQueue {
public:
    /// Nothing is known of what happened before `begin`.
    explicit BlockQueue(Time begin) : m_knownFrom(begin) {}

    void queueBio(const BlockEvent& event);
    void insert(const BlockEvent& event);
    void issue(const BlockEvent& event);
    void requeue(const BlockEvent& event);
    /// The request, if this is its end.
    std::optional<DiskRequest> complete(const BlockEvent& event);
    /// Events are missing in the range, or the trace ends there.
    void interrupt(TimeRange range);

    /// After the last interrupt(). `longest` is the most time that a request took.
    DepthEvidence takeEvidence(Duration longest);

private:
    using Key = std::pair<DiskRequest::Kind, std::uint64_t>;
    struct Pending {
        DiskRequest request;
        std::uint32_t sectors = 0;
        /// From when on it counts in the depth. A bio does not yet.
        Time arrived = DiskRequest::unseen;
    };
    using PendingMap = std::multimap<Key, Pending>;

    static Key keyOf(const BlockEvent& event);
    static Pending pendingOf(const BlockEvent& event);
    void takeOver(PendingMap& earlier, const BlockEvent& event, Pending& into);
    std::optional<DiskRequest> completeEmptyWrite(const BlockEvent& event);
    void doubtBefore(Time time);
    void abandon(PendingMap& pending, Time end);

    PendingMap m_bios;
    PendingMap m_waiting;
    PendingMap m_issued;
    /// By when they were queued.
    std::multimap<Time, DiskRequest> m_emptyWrites;
    Time m_lastFlushIssued = DiskRequest::unseen;
    /// For how many more completions a write to sector 0 may yet be completed a second time.
    int m_echoOfFirstSector = 0;
    /// The latest arrival among the completed requests.
    Time m_latestServed = DiskRequest::unseen;
    Time m_knownFrom;
    /// Between gaps.
    std::vector<TimeRange> m_stretches;
    /// From the end of a gap to the issue of a request that may have been inserted in it.
    std::vector<TimeRange> m_possibleWaits;
    bool m_hasInserted = false;
    DepthEvidence m_depth;
};

} // namespace stallview::trackers
