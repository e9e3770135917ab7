#pragma once

#include "core/perf/perf_file.h"

namespace stallview::perf {

/// Finds the stretches of time in which a CPU's records may be missing. It sees the records as they lie in the file,
/// where those of one CPU are in order, forwards or backwards.
class LossFinder {
public:
    void add(const PerfHeader& header, const PerfRecord& record);
    /// Records of any CPU may be missing at this place in the file.
    void noteHole();
    /// Fills in the losses and the CPUs.
    void finish(PerfFile& file);

private:
    struct Ring {
        /// Of the record before, in the file.
        Duration last{};
        Duration earliest = Duration::max();
        Duration latest{};
        bool isBackward = false;
        bool hasSamples = false;
        /// How many holes there had been at that record.
        std::uint64_t holes = 0;
        /// In a backward ring, what came before a loss follows it.
        std::optional<RecordLoss> awaitingBegin;
        /// By the notices among its records, and by the totals that perf adds at the end.
        std::uint64_t lostByNotices = 0;
        std::uint64_t lostByTotals = 0;
    };

    Ring& ringOf(int cpu);

    /// By CPU plus one. The first is for records that name none.
    std::vector<Ring> m_rings;
    std::vector<RecordLoss> m_losses;
    std::uint64_t m_holes = 0;
    std::uint64_t m_lostSamples = 0;
};

} // namespace stallview::perf
