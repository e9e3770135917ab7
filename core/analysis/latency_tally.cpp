#include "core/analysis/latency_tally.h"

namespace stallview::analysis {

void LatencyTally::add(const LatencyTally& other)
{
    m_ranks.add(other.m_ranks);
    for (const LatencyBin& bin : other.m_histogram)
        offerToBin(bin.worst);
}

LatencyStatistics LatencyTally::statistics() const
{
    LatencyStatistics result{.histogram = m_histogram};
    if (result.histogram.empty())
        return result;
    result.min = Duration::max();
    m_ranks.forEach([&](Duration length, std::int64_t times) {
        result.histogram[m_binPlaces[lengthBinOf(length)] - 1].count += times;
        result.count += times;
        result.total += length * times;
        result.min = std::min(result.min, length);
    });
    std::ranges::sort(result.histogram, {}, &LatencyBin::from);
    const auto percentile = [&](int percent) {
        std::int64_t rank = (result.count * percent + 99) / 100 - 1;
        Duration least = result.min;
        auto bin = result.histogram.begin();
        for (; rank >= bin->count; least = (++bin)->from)
            rank -= bin->count;
        return m_ranks.at(rank, least, bin->worst.range.length());
    };
    result.p50 = percentile(50);
    result.p90 = percentile(90);
    result.p99 = percentile(99);
    result.max = result.histogram.back().worst.range.length();
    return result;
}

void LatencyTally::offerToBin(const LatencyCase& one)
{
    const std::size_t number = lengthBinOf(one.range.length());
    std::uint8_t& place = m_binPlaces[number];
    if (place == 0) {
        m_histogram.push_back({lengthBinEdges()[number], lengthBinEdges()[number + 1], 0, one});
        place = static_cast<std::uint8_t>(m_histogram.size());
    } else if (LatencyCase& worst = m_histogram[place - 1].worst; one.range.length() > worst.range.length()) {
        worst = one;
    }
}

LatencyScatter::LatencyScatter(TimeRange range)
    : m_range(range), m_columnsPerNs(double(columns) / double(std::max(range.length(), 1ns).count())),
      m_cells(columns * lengthStepCount)
{
}

void LatencyScatter::keep(const LatencyCase& one, std::uint32_t& cell)
{
    if (cell == 0) {
        m_points.push_back(one);
        cell = static_cast<std::uint32_t>(m_points.size());
    } else {
        m_points[cell - 1] = one;
    }
}

std::vector<LatencyCase> LatencyScatter::take()
{
    std::ranges::sort(m_points, {}, [](const LatencyCase& one) { return one.range.begin; });
    return std::move(m_points);
}

} // namespace stallview::analysis
