#include "core/analysis/habit.h"

#include "core/analysis/length_bins.h"

#include <algorithm>

namespace stallview::analysis {
namespace {

auto atOnceWith(const SlowCase& one)
{
    const Time middle = one.range.begin + one.range.length() / 2;
    return [middle](const SlowCase& other) { return other.range.contains(middle); };
}

} // namespace

void RoughLengths::add(Duration length)
{
    ++m_bins[lengthStepOf(length, fineBits)];
    ++m_count;
}

void RoughLengths::remove(Duration length)
{
    --m_bins[lengthStepOf(length, fineBits)];
    --m_count;
}

Duration RoughLengths::quantile(double share) const
{
    double left = share * static_cast<double>(m_count);
    for (unsigned bin = 0; bin < m_bins.size(); ++bin) {
        left -= m_bins[bin];
        if (m_bins[bin] > 0 && left <= 0) {
            const unsigned shift = std::max(bin >> fineBits, 1U) - 1;
            const std::int64_t width = std::int64_t{1} << shift;
            return Duration((bin - (shift << fineBits)) * width + width / 2);
        }
    }
    return 0ns;
}

void Habit::add(const SlowCase& repeat)
{
    m_lengths.add(repeat.range.length());
    if (m_lastBegin && *m_lastBegin <= repeat.range.begin) {
        m_paces.add(repeat.range.begin - *m_lastBegin);
        m_totalPace += repeat.range.begin - *m_lastBegin;
    }
    m_lastBegin = repeat.range.begin;
    if (m_longest.size() < mostCases || repeat.range.length() > m_longest.back().range.length())
        keepIfLong(repeat);
}

void Habit::keepIfLong(const SlowCase& repeat)
{
    const auto lengthOf = [](const SlowCase& one) { return one.range.length(); };
    m_longest.insert(std::ranges::upper_bound(m_longest, lengthOf(repeat), std::greater(), lengthOf), repeat);
    const auto isAtOnce = atOnceWith(repeat);
    if (std::ranges::count_if(m_longest, isAtOnce) > mostAtOnce) {
        const auto shortest = std::find_if(m_longest.rbegin(), m_longest.rend(), isAtOnce).base() - 1;
        m_lengths.remove(shortest->range.length());
        m_longest.erase(shortest);
    } else if (m_longest.size() > mostCases) {
        m_longest.pop_back();
    }
}

std::vector<SlowCase> Habit::takeSlow(std::optional<Duration> floor)
{
    if (count() < m_fewest)
        return {};
    const Duration usual = m_lengths.quantile(0.5);
    const Duration pace = m_paces.quantile(0.5);
    // Where repeats come in bursts, the median is that within a burst.
    const Duration meanPace = m_totalPace / std::max<std::int64_t>(m_paces.count(), 1);
    const Duration least =
        std::max({10 * usual, 3 * m_lengths.quantile(0.75), floor.value_or(std::min(meanPace, noticeableDelay))});
    std::vector<SlowCase> slow = std::move(m_longest);
    std::erase_if(slow, [&](const SlowCase& one) { return one.range.length() < least; });
    // Those that stall together stall once, and make no kind of work.
    for (auto one = slow.begin(); one != slow.end(); ++one) {
        if (std::any_of(slow.begin(), one, atOnceWith(*one)))
            m_lengths.remove(one->range.length());
    }
    const Duration most = m_lengths.quantile(0.9);
    for (SlowCase& one : slow) {
        one.usual = usual;
        one.pace = pace;
        one.hasMore = slow.size() == mostCases;
        one.isCommon = one.range.length() < 3 * most;
        one.breaksSteadyHabit = most <= 4 * usual;
    }
    return slow;
}

} // namespace stallview::analysis
