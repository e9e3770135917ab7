#pragma once

#include "core/ctf/decoder_pool.h"
#include "core/ctf/packet_run_plan.h"
#include "core/ctf/packets/stream_gaps.h"
#include "core/ctf/seek_points.h"
#include "core/source/tournament.h"

#include <stop_token>

namespace stallview::ctf {

struct FailedPacket {
    /// A position in Stream::packets.
    std::size_t number = 0;
    Failure failure;
};

struct MergedEvent {
    kernel::Event event;
    /// What Event::text counts from.
    const char* texts = nullptr;
    std::uint32_t source = 0;
};

/// A stretch of the merge.
struct MergedBlock {
    /// Only the first `count` are in use.
    std::vector<MergedEvent> events;
    std::size_t count = 0;
    /// Those that have become known. None comes in a later block than an event after its begin.
    std::vector<Gap> gaps;
    /// The batches whose last events are in this block or an earlier one. They keep the texts alive.
    std::vector<std::unique_ptr<Batch>> spent;
    /// From 0 to 1.
    double progress = 0;
};

/// Puts the events of a recording's streams in time order; among equal times, in the order of the streams. So the
/// order does not depend on how the decoding was shared out.
class StreamMerge {
public:
    /// Decodes the packets that overlap the range, so events on either side of it come too.
    StreamMerge(const Recording& recording, TimeRange range, const DecodeOptions& options, std::stop_token stop);

    /// Blocks must come back in the order in which they were filled. Returns false at the end, on an error and after
    /// a stop.
    bool fill(MergedBlock& block);

    const std::vector<StreamRange>& streams() const { return m_streams; }
    const DecoderPool& pool() const { return m_pool; }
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
        const kernel::Event* event = nullptr;
        const kernel::Event* end = nullptr;
        const char* texts = nullptr;
        std::uint32_t source = 0;
        std::size_t packet = 0;
        bool isPacketJudged = false;
        std::unique_ptr<Batch> batch;
    };

    void takeReadyEvents(MergedBlock& block);
    /// Returns false if it can go on only after waiting for a worker.
    bool advanceFront(MergedBlock& block);
    void retireBatch(Cursor& cursor, MergedBlock& block);
    void judgePacket(std::size_t stream, const PacketInbox& inbox);
    /// False if it lies outside its stream's excerpt.
    bool addGap(Gap gap);
    void addGapsAroundExcerpt(std::size_t stream);
    double progress() const;

    const Recording& m_recording;
    std::vector<StreamRange> m_streams;
    DecoderPool m_pool;
    std::stop_token m_stop;
    /// With fewer events than this, a block is not handed on merely because the next have yet to arrive.
    std::size_t m_leastEvents;
    std::vector<Cursor> m_cursors;
    /// By the time of each stream's next event or, until that has arrived, the earliest it can be.
    source::Tournament m_order;
    std::size_t m_openStreams;
    std::vector<Gap> m_newGaps;
    std::map<std::size_t, std::vector<FailedPacket>> m_failedPackets;
    std::map<std::size_t, std::vector<std::uint64_t>> m_losses;
    std::vector<SeekPoint> m_seekPoints;
    std::uint64_t m_reorderedEvents = 0;
    std::size_t m_spentTextBytes = 0;
    qint64 m_allBytes = 0;
    qint64 m_doneBytes = 0;
};

} // namespace stallview::ctf
