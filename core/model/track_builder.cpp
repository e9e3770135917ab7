#include "core/model/track_builder.h"

namespace stallview {

void TrackBuilder::addCoarsePart(std::uint64_t length, ChunkStore& store)
{
    // Both parts must share a block, or a search could land between them. An empty coarse entry is padding.
    if (m_entries + 1 == TrackBlock::capacity) {
        add(TrackBlock::coarseFlag);
        nextBlock(store);
    }
    add(static_cast<std::uint32_t>(length >> 31U) | TrackBlock::coarseFlag);
}

void TrackBuilder::nextBlock(ChunkStore& store)
{
    m_blockBegins.append(m_begin + m_block.before.sum(), store);
    m_blocks.append(m_block, store);
    m_block.before = m_totals;
    m_entries = 0;
}

Track TrackBuilder::assemble(Column<TrackBlock> blocks, Column<Time> blockBegins, Time end)
{
    const std::size_t entries = blocks.size() * TrackBlock::capacity + m_entries;
    if (!m_sharedTail || m_sharedTailAt != entries) {
        m_sharedTail = std::make_shared<const TrackBlock>(m_block);
        m_sharedTailAt = entries;
    }
    const Interval last{{m_since, std::max(m_since, end)}, m_label};
    return Track({std::move(blocks), std::move(blockBegins), m_sharedTail, m_entries, m_begin, last});
}

Track TrackBuilder::snapshot(Time end)
{
    return assemble(m_blocks.snapshot(), m_blockBegins.snapshot(), end);
}

Track TrackBuilder::finish(Time end, ChunkStore& store)
{
    return assemble(m_blocks.finish(store), m_blockBegins.finish(store), end);
}

} // namespace stallview
