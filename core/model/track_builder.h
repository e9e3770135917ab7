#pragma once

#include "core/model/track.h"

namespace stallview {

/// Writes a track from left to right. Its last interval is open until the next change.
class TrackBuilder {
public:
    explicit TrackBuilder(Time begin) : m_begin(begin), m_since(begin) {}

    Time begin() const { return m_begin; }
    Label label() const { return m_label; }
    Time since() const { return m_since; }

    /// Ends the open interval and opens another. A time before since() counts as since().
    void change(Time time, Label label, ChunkStore& store)
    {
        if (label == m_label)
            return;
        if (time > m_since || m_label.state() != State::Unknown)
            close(std::max(time, m_since), store);
        m_label = label;
    }

    /// Corrects the open interval from a time on, leaving no empty interval behind.
    void amend(Time time, Label label, ChunkStore& store)
    {
        if (time > m_since)
            change(time, label, store);
        m_label = label;
    }

    Track snapshot(Time end);
    /// Moves the blocks into the store. The builder is spent afterwards.
    Track finish(Time end, ChunkStore& store);

private:
    void close(Time end, ChunkStore& store)
    {
        const auto length = static_cast<std::uint64_t>((end - m_since).count());
        if (length >= TrackBlock::coarseFlag) [[unlikely]]
            addCoarsePart(length, store);
        add(length & ~TrackBlock::coarseFlag);
        m_totals[m_label.state()] += end - m_since;
        m_since = end;
        if (m_entries == TrackBlock::capacity)
            nextBlock(store);
    }

    void add(std::uint32_t length)
    {
        m_block.lengths[m_entries] = length;
        m_block.labels[m_entries++] = m_label;
    }

    void addCoarsePart(std::uint64_t length, ChunkStore& store);
    void nextBlock(ChunkStore& store);
    Track assemble(Column<TrackBlock> blocks, Column<Time> blockBegins, Time end);

    Time m_begin;
    Time m_since;
    Label m_label;
    std::uint32_t m_entries = 0;
    StateTotals m_totals;
    TrackBlock m_block;
    ColumnBuilder<TrackBlock> m_blocks;
    ColumnBuilder<Time> m_blockBegins;
    std::shared_ptr<const TrackBlock> m_sharedTail;
    std::size_t m_sharedTailAt = 0;
};

} // namespace stallview
