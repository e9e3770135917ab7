#pragma once

#include "core/model/column.h"
#include "core/model/state.h"

#include <optional>

namespace stallview {

struct Interval {
    TimeRange range;
    Label label;

    State state() const { return label.state(); }
    bool operator==(const Interval&) const = default;
};

/// A run of intervals, with the time per state before it, so that totals never need a longer scan than this.
struct TrackBlock {
    static constexpr std::size_t capacity = 32;
    /// Marks a length in units of 2^31 ns. The next entry, with the same label, holds the remainder.
    static constexpr std::uint32_t coarseFlag = 1U << 31;

    StateTotals before;
    std::array<std::uint32_t, capacity> lengths{};
    std::array<Label, capacity> labels{};

    Duration length(std::size_t entry) const
    {
        const std::int64_t units = lengths[entry] & ~coarseFlag;
        return Duration(units << (lengths[entry] >> 31U) * 31U);
    }
};

/// The gapless states of one thread or CPU. It is immutable and cheap to copy.
class Track {
public:
    struct Parts {
        Column<TrackBlock> blocks;
        /// Where each block begins; apart from the blocks, so that a search touches little memory.
        Column<Time> blockBegins;
        /// The entries after the last block, and the totals up to them.
        std::shared_ptr<const TrackBlock> tail;
        std::uint32_t tailEntries = 0;
        Time begin;
        /// The interval after the tail. It may be empty.
        Interval last;
    };

    Track() = default;
    explicit Track(Parts parts) : m_parts(std::move(parts)) {}

    const Parts& parts() const { return m_parts; }

    /// A thread's life within the trace, or the whole trace for a CPU. In a partial snapshot it may end early.
    TimeRange extent() const { return {m_parts.begin, m_parts.last.range.end}; }

    /// The exact time per state in the range, in logarithmic time.
    StateTotals totals(TimeRange range) const;

    /// Fills `totals[i]` for [edges[i], edges[i + 1]). The edges ascend. Far quicker than a call for each.
    void bucketTotals(std::span<const Time> edges, std::span<StateTotals> totals) const;

    /// The whole interval that holds the time. It is never empty.
    std::optional<Interval> at(Time time) const;

    /// An upper bound on the intervals in the range, at most two blocks too high, in logarithmic time.
    std::size_t intervalsAtMost(TimeRange range) const;

    /// Calls `visit(Interval)` in order, until it returns false, for each interval that overlaps the range,
    /// unclipped. Events with equal timestamps leave empty intervals; those in the range are visited too.
    template <class Visit>
    void forEach(TimeRange range, Visit visit) const
    {
        if (range.empty() || !m_parts.tail)
            return;
        const auto offer = [&](const Interval& interval) {
            if (interval.range.begin >= range.end)
                return false;
            return (interval.range.end <= range.begin && interval.range.begin < range.begin) || visit(interval);
        };
        std::size_t index = blockAt(range.begin - 1ns);
        Time begin = blockBegin(index);
        Time end = begin;
        for (; index <= m_parts.blocks.size(); ++index) {
            const TrackBlock& entries = block(index);
            for (std::size_t entry = 0, count = entryCount(index); entry < count; ++entry) {
                end += entries.length(entry);
                if (entries.lengths[entry] & TrackBlock::coarseFlag)
                    continue;
                if (!offer({{begin, end}, entries.labels[entry]}))
                    return;
                begin = end;
            }
        }
        if (!m_parts.last.range.empty() || m_parts.last.state() != State::Unknown)
            offer(m_parts.last);
    }

private:
    // The tail counts as the block after the last.
    const TrackBlock& block(std::size_t index) const
    {
        return index < m_parts.blocks.size() ? m_parts.blocks[index] : *m_parts.tail;
    }
    std::size_t entryCount(std::size_t index) const
    {
        return index < m_parts.blocks.size() ? TrackBlock::capacity : m_parts.tailEntries;
    }
    Time blockBegin(std::size_t index) const;
    std::size_t blockAt(Time time, std::size_t from = 0) const;

    Parts m_parts;
};

} // namespace stallview
