#pragma once

#include "core/analysis/prefetch.h"
#include "core/model/track.h"

#include <stop_token>

namespace stallview::analysis {

inline constexpr auto anyState = [](State) { return true; };

/// Calls `visit(Interval)` for those intervals of Track::forEach() whose state passes `isWanted`, until a request to
/// stop. It is for reading millions: an interval that is not wanted costs next to nothing, and the blocks, which lie
/// scattered in the cache file, are fetched ahead.
template <class IsWanted, class Visit>
[[gnu::flatten]] void scanTrack(const Track& track, TimeRange range, const std::stop_token& stop, IsWanted isWanted,
                                Visit visit)
{
    constexpr std::size_t blocksAhead = 4;
    const Track::Parts& parts = track.parts();
    if (range.empty() || !parts.tail)
        return;
    const auto offer = [&](const Interval& interval) {
        if (interval.range.begin < range.end &&
            (interval.range.begin >= range.begin || interval.range.end > range.begin))
            visit(interval);
    };
    const std::size_t blocks = parts.blocks.size();
    std::size_t index = parts.blockBegins.partitionPointNear(1, [&](Time at) { return at < range.begin; }) - 1;
    Time begin = blocks > 0 ? parts.blockBegins[index] : parts.begin;
    for (Time end = begin; index <= blocks; ++index) {
        if (begin >= range.end || stop.stop_requested())
            return;
        if (index + blocksAhead < blocks)
            prefetch(&parts.blocks[index + blocksAhead]);
        const TrackBlock& block = index < blocks ? parts.blocks[index] : *parts.tail;
        const std::size_t entries = index < blocks ? TrackBlock::capacity : parts.tailEntries;
        for (std::size_t entry = 0; entry < entries; ++entry) {
            if (block.lengths[entry] & TrackBlock::coarseFlag) [[unlikely]] {
                end += block.length(entry);
                continue;
            }
            end += Duration(block.lengths[entry]);
            if (isWanted(block.labels[entry].state()))
                offer({{begin, end}, block.labels[entry]});
            begin = end;
        }
    }
    if ((!parts.last.range.empty() || parts.last.state() != State::Unknown) && isWanted(parts.last.state()))
        offer(parts.last);
}

} // namespace stallview::analysis
