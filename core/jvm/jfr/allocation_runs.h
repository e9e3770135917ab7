#pragma once

#include "core/jvm/jfr/placed_chunk.h"

namespace stallview::jvm {

/// TLAB events come by the million. Past a chunk's first few thousand, this joins those of one thread and stack that
/// follow each other closely, while the chunk is scanned and before any key is looked up.
class JfrAllocationRuns {
public:
    static constexpr std::size_t exactEvents = 5'000;
    static constexpr Duration longestRun = 10ms;

    struct Run {
        JfrRecord first;
        std::int64_t laterBytes = 0;
    };

    JfrAllocationRuns(const JfrTypes& types, const JfrClock& clock);

    /// False if the record is left to be read on its own.
    bool take(const JfrRecord& record);
    const std::vector<Run>& runs() const { return m_runs; }

private:
    struct OpenRun {
        std::uint64_t thread = 0;
        std::uint64_t stack = 0;
        std::uint64_t ticks = 0;
        const JfrType* type = nullptr;
        std::size_t index = 0;
    };

    static constexpr unsigned openRunBits = 12;

    const JfrType* m_inNewTlab = nullptr;
    const JfrType* m_outsideTlab = nullptr;
    std::uint64_t m_runTicks;
    std::size_t m_seen = 0;
    /// By a hash of thread and stack. A collision only ends a run early.
    std::vector<OpenRun> m_open = std::vector<OpenRun>(std::size_t{1} << openRunBits);
    std::vector<Run> m_runs;
};

} // namespace stallview::jvm
