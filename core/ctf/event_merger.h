#pragma once

#include "core/ctf/decoder_pool.h"
#include "core/ctf/packet_run_plan.h"
#include "core/ctf/packets/stream_gaps.h"
#include "core/ctf/seek_points.h"

#include <stop_token>

namespace stallview::ctf {

struct FailedPacket {
    /// A position in Stream::packets.
    std::size_t number = 0;
    Failure failure;
};

/// The events of a recording in time order; among equal times, in the order of the streams. So the order does not
/// depend on how the decoding was shared out.
class EventMerger {
public:
    struct Item {
        /// Null at the end, on an error and after a stop. Valid until the next call.
        const kernel::Event* event = nullptr;
        const char* texts = nullptr;
        std::uint32_t source = 0;
    };

    /// Decodes the packets that overlap the range, so events on either side of it come too.
    EventMerger(const Recording& recording, TimeRange range, const DecodeOptions& options, std::stop_token stop);

    Item next()
    {
        if (m_taken) {
            Cursor& cursor = m_cursors[m_order.front().stream];
            if (++cursor.event != cursor.end) [[likely]]
                rekeyFront(cursor);
            else
                m_order.front().isReady = false;
        }
        m_taken = (!m_order.empty() && m_order.front().isReady) || fillFront();
        if (!m_taken)
            return {};
        const Cursor& cursor = m_cursors[m_order.front().stream];
        return {cursor.event, cursor.batch.texts.data(), cursor.source};
    }

    /// Whether a gap that has not been taken begins before the time, which is that of the event just returned.
    bool hasGapBefore(Time time) const { return m_firstGapAt < time; }
    Gap takeGap();

    const std::vector<StreamRange>& streams() const { return m_streams; }
    const DecoderPool& pool() const { return m_pool; }
    /// From 0 to 1.
    double progress() const;
    /// Events that were stamped a little before the one before them, and were moved to its time.
    std::uint64_t reorderedEvents() const { return m_reorderedEvents; }
    /// By stream, the packets that could not be decoded to their end.
    const std::map<std::size_t, std::vector<FailedPacket>>& failedPackets() const { return m_failedPackets; }
    /// The files that those lie in.
    std::set<QString> damagedFiles() const;

    /// By stream, how many events the tracer discarded at each place.
    const std::map<std::size_t, std::vector<std::uint64_t>>& losses() const { return m_losses; }
    /// Of the packets that were measured to their end. The merge must be of all time.
    const std::vector<SeekPoint>& seekPoints() const { return m_seekPoints; }

private:
    struct Cursor {
        kernel::Event* event = nullptr;
        kernel::Event* end = nullptr;
        std::uint32_t source = 0;
        std::size_t packet = 0;
        bool isPacketJudged = false;
        Batch batch;
    };

    /// A stream's place in the heap: the time of its next event or, until that has arrived, the earliest it can be.
    struct Key {
        Time time;
        std::uint32_t stream = 0;
        bool isReady = false;

        bool precedes(const Key& other) const
        {
            return time < other.time || (time == other.time && stream < other.stream);
        }
    };

    void rekeyFront(Cursor& cursor)
    {
        Key key{cursor.event->time, m_order.front().stream, true};
        if (key.time < m_order.front().time) [[unlikely]] {
            key.time = cursor.event->time = m_order.front().time;
            ++m_reorderedEvents;
        }
        sink(key);
    }

    /// Replaces the front of the heap.
    void sink(Key key)
    {
        std::size_t at = 0;
        for (std::size_t child = 1; child < m_order.size(); child = 2 * at + 1) {
            child += child + 1 < m_order.size() && m_order[child + 1].precedes(m_order[child]) ? 1 : 0;
            if (!m_order[child].precedes(key))
                break;
            m_order[at] = m_order[child];
            at = child;
        }
        m_order[at] = key;
    }

    bool fillFront();
    void advanceFront();
    void judgePacket(std::size_t stream, const PacketInbox& inbox);
    /// False if it lies outside its stream's excerpt.
    bool addGap(Gap gap);
    void addGapsAroundExcerpt(std::size_t stream);

    const Recording& m_recording;
    std::vector<StreamRange> m_streams;
    DecoderPool m_pool;
    std::stop_token m_stop;
    std::vector<Cursor> m_cursors;
    std::vector<Key> m_order;
    bool m_taken = false;
    std::multimap<Time, Gap> m_gaps;
    Time m_firstGapAt = Time::max();
    std::map<std::size_t, std::vector<FailedPacket>> m_failedPackets;
    std::map<std::size_t, std::vector<std::uint64_t>> m_losses;
    std::vector<SeekPoint> m_seekPoints;
    std::uint64_t m_reorderedEvents = 0;
    std::size_t m_eventsSinceService = 0;
    qint64 m_allBytes = 0;
    qint64 m_doneBytes = 0;
};

} // namespace stallview::ctf
