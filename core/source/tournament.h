#pragma once

#include "core/model/time.h"

#include <algorithm>
#include <bit>
#include <vector>

namespace stallview::source {

/// Tells which of several streams has the earliest time; among equal times, the first. CPUs' events interleave at
/// random, so unlike a heap it takes no branch that depends on a time.
class Tournament {
public:
    struct Entry {
        Time time = Time::max();
        std::size_t stream = 0;
    };

    /// All begin at Time::max(), which stands for a stream that has ended.
    explicit Tournament(std::size_t streams) : m_leaves(std::bit_ceil(streams)), m_nodes(2 * m_leaves) {}

    Entry winner() const { return m_nodes[1]; }

    /// Returns the winner. The time must be after Time::min().
    [[gnu::always_inline]] Entry set(std::size_t stream, Time time)
    {
        std::int64_t earliest = toNs(time);
        for (std::size_t node = m_leaves + stream;; node /= 2) {
            m_nodes[node] = {timeFromNs(earliest), stream};
            if (node == 1)
                return {timeFromNs(earliest), stream};
            const Entry& rival = m_nodes[node ^ 1U];
            // The rival of an odd node has the lower streams, and so wins a tie.
            const bool loses = toNs(rival.time) - std::int64_t(node & 1U) < earliest;
            stream ^= (stream ^ rival.stream) & -std::size_t{loses};
            earliest = std::min(earliest, toNs(rival.time));
        }
    }

private:
    std::size_t m_leaves;
    /// A binary tree with its root at 1. Each node is the winner of its two children.
    std::vector<Entry> m_nodes;
};

} // namespace stallview::source
