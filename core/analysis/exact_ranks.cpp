#include "core/analysis/exact_ranks.h"

#include <algorithm>
#include <utility>

namespace stallview::analysis {

void ExactRanks::startCounting()
{
    m_countByValue.resize(countedValues);
    for (const Duration value : std::exchange(m_listed, {}))
        add(value);
}

void ExactRanks::add(const ExactRanks& other)
{
    if (m_countByValue.empty() && !other.m_countByValue.empty())
        startCounting();
    for (std::size_t value = 0; value < other.m_countByValue.size(); ++value)
        m_countByValue[value] += other.m_countByValue[value];
    for (const Duration value : other.m_listed)
        add(value);
}

Duration ExactRanks::at(std::int64_t rank)
{
    for (std::size_t value = 0; value < m_countByValue.size(); ++value) {
        if (rank < m_countByValue[value])
            return Duration(value);
        rank -= m_countByValue[value];
    }
    if (rank == 0)
        return std::ranges::min(m_listed);
    std::nth_element(m_listed.begin() + (rank < m_smallest ? 0 : m_smallest), m_listed.begin() + rank, m_listed.end());
    m_smallest = rank;
    return m_listed[rank];
}

} // namespace stallview::analysis
