#pragma once

#include "core/analysis/exact_ranks.h"
#include "core/analysis/length_bins.h"
#include "core/model/ids.h"

#include <array>

namespace stallview::analysis {

/// One wait, system call or span of a thread, or one interrupt on a CPU.
struct LatencyCase {
    TimeRange range;
    /// What it is grouped by: see LatencySubject.
    std::uint32_t subject = 0;
    ThreadId thread = ThreadId::Unknown;
    CpuId cpu = CpuId::Unknown;
    /// For a span.
    LaneId lane = LaneId::None;
    std::uint32_t level = 0;
};

/// A histogram's bar: the cases from `from` up to but not including `to`.
struct LatencyBin {
    Duration from{};
    Duration to{};
    std::int64_t count = 0;
    LatencyCase worst;
};

/// Percentiles are by nearest rank, so each is a latency that occurred.
struct LatencyStatistics {
    std::uint32_t subject = 0;
    std::int64_t count = 0;
    Duration min{};
    Duration p50{};
    Duration p90{};
    Duration p99{};
    Duration max{};
    Duration total{};
    /// Ascending, without the empty bins.
    std::vector<LatencyBin> histogram;

    Duration mean() const { return count > 0 ? total / count : 0ns; }
};

/// Gathers the statistics of cases that come in any order.
class LatencyTally {
public:
    void add(const LatencyCase& one)
    {
        // Only the first case of a length can be the worst of its bin.
        if (!m_ranks.add(one.range.length()))
            offerToBin(one);
    }

    void add(const LatencyTally& other);
    LatencyStatistics statistics() const;

private:
    void offerToBin(const LatencyCase& one);

    /// In no order, and without counts.
    std::vector<LatencyBin> m_histogram;
    /// By bin: one more than its position in the histogram, or zero.
    std::array<std::uint8_t, lengthBinCount> m_binPlaces{};
    ExactRanks m_ranks;
};

/// Thins any number of cases to the points of a chart of length against time. It lays a grid over the chart, about
/// as fine as the dots, and keeps the longest case of each cell. So a case that stands apart is never dropped.
class LatencyScatter {
public:
    static constexpr std::size_t columns = 320;

    explicit LatencyScatter(TimeRange range);

    void add(const LatencyCase& one)
    {
        const double across = double((one.range.begin - m_range.begin).count()) * m_columnsPerNs;
        const auto column = static_cast<std::uint32_t>(std::clamp(across, 0.0, double(columns - 1)));
        std::uint32_t& cell = m_cells[column * lengthStepCount + lengthStepOf(one.range.length())];
        if (cell == 0 || one.range.length() > m_points[cell - 1].range.length())
            keep(one, cell);
    }

    /// In the order of their begin. The scatter is spent afterwards.
    std::vector<LatencyCase> take();

private:
    void keep(const LatencyCase& one, std::uint32_t& cell);

    TimeRange m_range;
    double m_columnsPerNs;
    /// For each cell, one more than the position of its point, or zero.
    std::vector<std::uint32_t> m_cells;
    std::vector<LatencyCase> m_points;
};

} // namespace stallview::analysis
