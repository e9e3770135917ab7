#pragma once

#include <algorithm>
#include <vector>

namespace stallview::analysis {

/// Keeps the longest of any number of items that have a member `range`.
template <class Item>
class Longest {
public:
    explicit Longest(std::size_t most) : m_most(most) {}

    void offer(const Item& item)
    {
        if (m_heap.size() == m_most) {
            if (m_heap.empty() || !comesFirst(item, m_heap.front()))
                return;
            std::pop_heap(m_heap.begin(), m_heap.end(), comesFirst);
            m_heap.pop_back();
        }
        m_heap.push_back(item);
        std::push_heap(m_heap.begin(), m_heap.end(), comesFirst);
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
    static bool comesFirst(const Item& left, const Item& right)
    {
        return left.range.length() != right.range.length() ? left.range.length() > right.range.length()
                                                           : left.range.begin < right.range.begin;
    }

    std::size_t m_most;
    std::vector<Item> m_heap;
};

} // namespace stallview::analysis
