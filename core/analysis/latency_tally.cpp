#include "core/analysis/latency_tally.h"

#include "core/analysis/length_bins.h"

#include <bit>

namespace stallview::analysis {
namespace {

/// Four to each doubling of the length.
constexpr std::size_t scatterRows = 256;

/// A float's exponent and first two binary digits are a logarithm that costs nothing.
std::size_t scatterRowOf(Duration length)
{
    const auto logarithm = [](float value) { return std::bit_cast<std::uint32_t>(value) >> 21U; };
    return logarithm(static_cast<float>(std::max(length, 1ns).count())) - logarithm(1);
}

LatencyBin emptyBinFor(Duration length)
{
    const std::span<const Duration> edges = lengthBinEdges();
    const auto to = std::upper_bound(edges.begin(), edges.end() - 1, length);
    return {*(to - 1), *to};
}

} // namespace

void LatencyTally::add(const LatencyCase& one)
{
    m_sofar.total += one.range.length();
    m_ranks.add(one.range.length());
    m_worst.offer(one);
    addToBin(one, 1);
}

LatencyStatistics LatencyTally::finish(LatencyTally* whole)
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
    result.max = result.histogram.back().worst.range.length();
    if (whole) {
        whole->m_sofar.total += result.total;
        whole->m_ranks.add(m_ranks);
        for (const LatencyCase& one : result.worst)
            whole->m_worst.offer(one);
        for (const LatencyBin& bin : result.histogram)
            whole->addToBin(bin.worst, bin.count);
    }
    m_ranks = {};
    return result;
}

void LatencyTally::addToBin(const LatencyCase& worst, std::int64_t count)
{
    const Duration length = worst.range.length();
    // Cases crowd into a few bins, so the search starts at that of the case before.
    std::vector<LatencyBin>& bins = m_sofar.histogram;
    auto bin = bins.begin() + m_lastBin;
    while (bin != bins.begin() && length < (bin - 1)->to)
        --bin;
    while (bin != bins.end() && length >= bin->to)
        ++bin;
    if (bin == bins.end() || length < bin->from)
        bin = bins.insert(bin, emptyBinFor(length));
    m_lastBin = bin - bins.begin();
    if (bin->count == 0 || length > bin->worst.range.length())
        bin->worst = worst;
    bin->count += count;
    m_sofar.count += count;
}

LatencyScatter::LatencyScatter(TimeRange range)
    : m_range(range), m_columnsPerNs(double(columns) / double(std::max(range.length(), 1ns).count())),
      m_cells(columns * scatterRows)
{
}

void LatencyScatter::add(const LatencyCase& one)
{
    const double across = double((one.range.begin - m_range.begin).count()) * m_columnsPerNs;
    const auto column = static_cast<std::size_t>(std::clamp(across, 0.0, double(columns - 1)));
    std::uint32_t& cell = m_cells[scatterRowOf(one.range.length()) * columns + column];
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
