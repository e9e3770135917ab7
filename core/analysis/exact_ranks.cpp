#include "core/analysis/exact_ranks.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace stallview::analysis {

void ExactRanks::addToList(Duration value)
{
    m_listed.push_back(value);
    if (m_countByValue.empty() && m_listed.size() == countedValues)
        startCounting();
}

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

Duration ExactRanks::at(std::int64_t rank, Duration least, Duration most) const
{
    for (std::int64_t value = std::max(least, 0ns).count(); value < std::ssize(m_countByValue); ++value) {
        if (rank < m_countByValue[value])
            return Duration(value);
        rank -= m_countByValue[value];
    }
    std::vector<Duration> within;
    // One comparison for both bounds, since that with either alone cannot be predicted.
    const auto offsetOf = [least](Duration value) {
        return std::uint64_t(value.count()) - std::uint64_t(least.count());
    };
    std::ranges::copy_if(m_listed, std::back_inserter(within),
                         [&](Duration value) { return offsetOf(value) <= offsetOf(most); });
    std::ranges::nth_element(within, within.begin() + rank);
    return within[rank];
}

} // namespace stallview::analysis
