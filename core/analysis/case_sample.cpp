#include "core/analysis/case_sample.h"

#include "core/analysis/length_bins.h"
#include "core/model/saturated_sum.h"

#include <utility>

namespace stallview::analysis {
namespace {

/// SplitMix64's step from a counter to bits that look random.
std::uint64_t scrambled(std::uint64_t value)
{
    value *= 0x9e3779b97f4a7c15;
    value = (value ^ value >> 30U) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27U) * 0x94d049bb133111eb;
    return value ^ value >> 31U;
}

} // namespace

void CaseSample::add(const LatencyCase& one)
{
    if (m_count++ == 0 || one.range.length() > m_longest.range.length())
        m_longest = one;
    m_total = saturatedSum(m_total, one.range.length());
    if (m_kept.size() < mostKept)
        return m_kept.push_back(one);
    if (m_dropped.empty())
        m_dropped.resize(lengthBinCount);
    // Reservoir sampling: every case so far has the same chance of being kept.
    const std::uint64_t place = scrambled(static_cast<std::uint64_t>(m_count)) % static_cast<std::uint64_t>(m_count);
    Duration dropped = one.range.length();
    if (place < mostKept)
        dropped = std::exchange(m_kept[place], one).range.length();
    ++m_dropped[lengthBinOf(dropped)];
}

std::vector<std::int64_t> CaseSample::histogram() const
{
    std::vector<std::int64_t> bins = m_dropped;
    bins.resize(lengthBinCount);
    for (const LatencyCase& one : m_kept)
        ++bins[lengthBinOf(one.range.length())];
    return bins;
}

} // namespace stallview::analysis
