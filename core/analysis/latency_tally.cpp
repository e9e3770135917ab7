#include "core/analysis/latency_tally.h"

namespace stallview::analysis {

void LatencyTally::add(const LatencyCase& one)
{
    m_sofar.total += one.range.length();
    m_ranks.add(one.range.length());
    m_worst.offer(one);
    addToBin(one, 1);
}

void LatencyTally::add(const LatencyTally& other)
{
    m_sofar.total += other.m_sofar.total;
    m_ranks.add(other.m_ranks);
    m_worst.add(other.m_worst);
    for (const LatencyBin& bin : other.m_sofar.histogram)
        addToBin(bin.worst, bin.count);
}

LatencyStatistics LatencyTally::finish()
{
    LatencyStatistics result = std::move(m_sofar);
    result.worst = m_worst.take();
    if (result.count == 0)
        return result;
    const auto percentile = [&](int percent) { return m_ranks.at((result.count * percent + 99) / 100 - 1); };
    result.min = m_ranks.at(0);
    result.p50 = percentile(50);
    result.p90 = percentile(90);
    result.p99 = percentile(99);
    std::ranges::sort(result.histogram, {}, &LatencyBin::from);
    result.max = result.histogram.back().worst.range.length();
    m_ranks = {};
    return result;
}

void LatencyTally::addToBin(const LatencyCase& worst, std::int64_t count)
{
    const Duration length = worst.range.length();
    const std::size_t number = lengthBinOf(length);
    std::uint8_t& place = m_binPlaces[number];
    if (place == 0) {
        m_sofar.histogram.push_back({lengthBinEdges()[number], lengthBinEdges()[number + 1], 0, worst});
        place = static_cast<std::uint8_t>(m_sofar.histogram.size());
    }
    LatencyBin& bin = m_sofar.histogram[place - 1];
    if (length > bin.worst.range.length())
        bin.worst = worst;
    bin.count += count;
    m_sofar.count += count;
}

LatencyScatter::LatencyScatter(TimeRange range)
    : m_range(range), m_columnsPerNs(double(columns) / double(std::max(range.length(), 1ns).count())),
      m_cells(columns * lengthStepCount)
{
}

void LatencyScatter::add(const LatencyCase& one)
{
    const double across = double((one.range.begin - m_range.begin).count()) * m_columnsPerNs;
    const auto column = static_cast<std::size_t>(std::clamp(across, 0.0, double(columns - 1)));
    std::uint32_t& cell = m_cells[lengthStepOf(one.range.length()) * columns + column];
    if (cell == 0) {
        m_points.push_back(one);
        cell = static_cast<std::uint32_t>(m_points.size());
    } else if (one.range.length() > m_points[cell - 1].range.length()) {
        m_points[cell - 1] = one;
    }
}

std::vector<LatencyCase> LatencyScatter::take()
{
    std::ranges::sort(m_points, {}, [](const LatencyCase& one) { return one.range.begin; });
    return std::move(m_points);
}

} // namespace stallview::analysis
