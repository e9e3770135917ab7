#pragma once

#include "core/model/time.h"

#include <vector>

namespace stallview::analysis {

/// Durations from which any rank can be read exactly. Once there are many, the short ones are only counted by value,
/// so memory grows with the long ones alone, and few of those fit into a trace.
class ExactRanks {
public:
    void add(Duration value)
    {
        if (static_cast<std::size_t>(value.count()) < m_countByValue.size()) {
            ++m_countByValue[value.count()];
            return;
        }
        m_listed.push_back(value);
        m_smallest = 0;
        if (m_countByValue.empty() && m_listed.size() == countedValues)
            startCounting();
    }

    void add(const ExactRanks& other);
    /// The value that has `rank` others before it in ascending order. There must be that many. Ascending ranks
    /// are the quickest.
    Duration at(std::int64_t rank);

private:
    static constexpr std::size_t countedValues = 1U << 17;

    void startCounting();

    std::vector<std::uint32_t> m_countByValue;
    std::vector<Duration> m_listed;
    /// So many at the front of m_listed are known to be the smallest.
    std::int64_t m_smallest = 0;
};

} // namespace stallview::analysis
