#pragma once

#include "core/analysis/latency_tally.h"

namespace stallview::analysis {

/// Any number of cases in bounded memory. The count, total, longest and histogram are exact. Of the cases themselves
/// it keeps a random part, which is the same at every run.
class CaseSample {
public:
    static constexpr std::size_t mostKept = 20'000;

    void add(const LatencyCase& one);

    std::int64_t count() const { return m_count; }
    Duration total() const { return m_total; }
    /// Of no use while there are none.
    const LatencyCase& longest() const { return m_longest; }
    /// In no particular order.
    const std::vector<LatencyCase>& kept() const { return m_kept; }
    /// A count for each bin of lengthBinEdges().
    std::vector<std::int64_t> histogram() const;

private:
    std::int64_t m_count = 0;
    Duration m_total{};
    LatencyCase m_longest;
    std::vector<LatencyCase> m_kept;
    /// The histogram of those that are not kept.
    std::vector<std::int64_t> m_dropped;
};

} // namespace stallview::analysis
