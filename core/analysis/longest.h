#pragma once

#include <algorithm>
#include <vector>

namespace stallview::analysis {

struct AnyOrder {
    bool operator()(const auto&, const auto&) const { return false; }
};

/// Keeps the longest of any number of items that have a member `range`. TieBreak orders those with the same range.
template <class Item, class TieBreak = AnyOrder>
class Longest {
public:
    explicit Longest(std::size_t most) : m_most(most) {}

    void offer(const Item& item)
    {
        if (m_heap.size() < m_most || (m_most > 0 && comesFirst(item, m_heap.front())))
            keep(item);
    }

    void add(const Longest& other)
    {
        for (const Item& item : other.m_heap)
            offer(item);
    }

    /// Longest first, and of equals the earliest.
    std::vector<Item> take()
    {
        std::sort_heap(m_heap.begin(), m_heap.end(), comesFirst);
        return std::move(m_heap);
    }

private:
    static constexpr auto comesFirst = [](const Item& left, const Item& right) {
        if (left.range.length() != right.range.length())
            return left.range.length() > right.range.length();
        return left.range.begin != right.range.begin ? left.range.begin < right.range.begin : TieBreak()(left, right);
    };

    /// Apart, so that the usual refusal is inlined.
    [[gnu::noinline]] void keep(const Item& item)
    {
        if (m_heap.size() == m_most) {
            std::pop_heap(m_heap.begin(), m_heap.end(), comesFirst);
            m_heap.pop_back();
        }
        m_heap.push_back(item);
        std::push_heap(m_heap.begin(), m_heap.end(), comesFirst);
    }

    std::size_t m_most;
    std::vector<Item> m_heap;
};

} // namespace stallview::analysis
