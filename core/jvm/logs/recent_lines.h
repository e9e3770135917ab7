#pragma once

#include <cstdint>
#include <vector>

namespace stallview::jvm {

/// Remembers the hashes of the last few thousand lines. Two log outputs on one stream write each line twice, and a
/// log shipper may send a batch again.
class RecentLines {
public:
    /// False if the line is there already.
    bool add(std::uint64_t hash)
    {
        hash |= 1;
        if (slotOf(m_older, hash) == hash)
            return false;
        std::uint64_t& slot = slotOf(m_newer, hash);
        if (slot == hash)
            return false;
        slot = hash;
        if (++m_count == slotCount / 4) {
            m_older.swap(m_newer);
            m_newer.assign(slotCount, 0);
            m_count = 0;
        }
        return true;
    }

private:
    static constexpr std::size_t slotCount = 1 << 13;

    static std::uint64_t& slotOf(std::vector<std::uint64_t>& table, std::uint64_t hash)
    {
        std::size_t at = (hash >> 1) % slotCount;
        while (table[at] != 0 && table[at] != hash)
            at = (at + 1) % slotCount;
        return table[at];
    }

    std::vector<std::uint64_t> m_newer = std::vector<std::uint64_t>(slotCount);
    std::vector<std::uint64_t> m_older = m_newer;
    std::size_t m_count = 0;
};

} // namespace stallview::jvm
