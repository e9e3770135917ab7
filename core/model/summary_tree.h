#pragma once

#include "core/model/column.h"

namespace stallview {

/// Sums up any stretch of a list of records in logarithmic time. `Summary{}` stands for no records, and `a += b`
/// takes in the records after those of `a`.
///
/// A leaf covers 16 records, and each further node two of the level below. A node is stored right after its last
/// leaf, so the tree grows only at its end and fits in a Column.
template <class Summary>
struct SummaryTree {
    static constexpr std::size_t leafSize = 16;

    Column<Summary> nodes;

    static constexpr std::size_t nodesOver(std::size_t leaves) { return 2 * leaves - std::popcount(leaves); }
    bool fits(std::size_t records) const { return nodes.size() == nodesOver(records / leafSize); }

    /// Of the records in [first, end). `summaryOf(i)` gives that of one record.
    template <class SummaryOf>
    Summary over(std::size_t first, std::size_t end, SummaryOf summaryOf) const
    {
        Summary sum;
        for (; first < end && first % leafSize != 0; ++first)
            sum += summaryOf(first);
        while (first + leafSize <= end) {
            const std::size_t leaf = first / leafSize;
            const int height = std::min<int>(std::countr_zero(leaf), std::bit_width((end - first) / leafSize) - 1);
            first += leafSize << height;
            sum += nodes[nodesOver(first / leafSize - 1) + height];
        }
        for (; first < end; ++first)
            sum += summaryOf(first);
        return sum;
    }
};

template <class Summary>
class SummaryTreeBuilder {
public:
    /// Takes the summary of the next record.
    void append(const Summary& record, ChunkStore& store)
    {
        m_leaf += record;
        if (++m_records % SummaryTree<Summary>::leafSize != 0)
            return;
        Summary node = std::exchange(m_leaf, {});
        m_nodes.append(node, store);
        for (int joins = std::countr_zero(m_records / SummaryTree<Summary>::leafSize); joins > 0; --joins) {
            node = m_unpaired.back() += node;
            m_unpaired.pop_back();
            m_nodes.append(node, store);
        }
        m_unpaired.push_back(node);
    }

    SummaryTree<Summary> take(Taking taking, ChunkStore& store) { return {m_nodes.take(taking, store)}; }

private:
    ColumnBuilder<Summary> m_nodes;
    /// The nodes that have no parent yet, from the tallest down.
    std::vector<Summary> m_unpaired;
    Summary m_leaf;
    std::size_t m_records = 0;
};

} // namespace stallview
