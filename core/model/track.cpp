#include "core/model/track.h"

namespace stallview {

Time Track::blockBegin(std::size_t index) const
{
    return index < m_parts.blocks.size() ? m_parts.blockBegins[index] : m_parts.begin + m_parts.tail->before.sum();
}

/// The last block that begins at or before the time, or else `from`.
std::size_t Track::blockAt(Time time, std::size_t from) const
{
    const Column<Time>& begins = m_parts.blockBegins;
    const std::size_t next = begins.partitionPointNear(from + 1, [time](Time at) { return at <= time; });
    return next == begins.size() && blockBegin(next) <= time ? next : next - 1;
}

StateTotals Track::totals(TimeRange range) const
{
    StateTotals result;
    if (m_parts.tail && range.begin <= extent().begin && range.end >= extent().end) {
        // The whole track is asked for most, and needs none of its blocks, which may be on disk.
        result = m_parts.tail->before;
        for (std::size_t entry = 0; entry < m_parts.tailEntries; ++entry)
            result[m_parts.tail->labels[entry].state()] += m_parts.tail->length(entry);
        result[m_parts.last.state()] += m_parts.last.range.length();
    } else if (!range.empty()) {
        bucketTotals(std::array{range.begin, range.end}, {&result, 1});
    }
    return result;
}

void Track::bucketTotals(std::span<const Time> edges, std::span<StateTotals> totals) const
{
    if (!m_parts.tail) {
        std::ranges::fill(totals, StateTotals());
        return;
    }
    const TimeRange life = extent();

    // The blocks of a big track are far apart in memory: find a batch and fetch it before reading any.
    constexpr std::size_t batch = 16;
    std::array<std::size_t, batch> found{};
    std::size_t searched = 0;

    const TrackBlock* entries = nullptr;
    std::size_t current = 0;
    std::size_t entry = 0;
    std::size_t count = 0;
    Time reached;
    StateTotals untilReached;
    StateTotals untilPreviousEdge;
    for (std::size_t i = 0; i < edges.size(); ++i) {
        if (i % batch == 0) {
            for (std::size_t k = 0; k < std::min(batch, edges.size() - i); ++k) {
                found[k] = searched = blockAt(edges[i + k], searched);
                for (std::size_t line = 0; line < sizeof(TrackBlock); line += 64)
                    __builtin_prefetch(reinterpret_cast<const char*>(&block(searched)) + line);
            }
        }
        if (!entries || found[i % batch] != current) {
            current = found[i % batch];
            entries = &block(current);
            entry = 0;
            count = entryCount(current);
            reached = blockBegin(current);
            untilReached = entries->before;
        }
        const Time edge = std::clamp(edges[i], life.begin, life.end);
        for (; entry < count; ++entry) {
            const Duration length = entries->length(entry);
            if (reached + length > edge)
                break;
            reached += length;
            untilReached[entries->labels[entry].state()] += length;
        }
        StateTotals untilEdge = untilReached;
        untilEdge[(entry < count ? entries->labels[entry] : m_parts.last.label).state()] += edge - reached;
        if (i > 0)
            totals[i - 1] = untilEdge - untilPreviousEdge;
        untilPreviousEdge = untilEdge;
    }
}

std::optional<Interval> Track::at(Time time) const
{
    std::optional<Interval> result;
    forEach({time, time + 1ns}, [&](const Interval& interval) {
        if (interval.range.contains(time))
            result = interval;
        return !result;
    });
    return result;
}

std::size_t Track::intervalsAtMost(TimeRange range) const
{
    if (!m_parts.tail || !range.overlaps(extent()))
        return 0;
    const std::size_t first = blockAt(range.begin - 1ns);
    const std::size_t last = blockAt(range.end, first);
    return (last - first) * TrackBlock::capacity + entryCount(last) + 1;
}

} // namespace stallview
