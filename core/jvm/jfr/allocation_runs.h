#pragma once

#include "core/jvm/jfr/placed_chunk.h"
#include "core/jvm/limits.h"

namespace stallview::jvm {

/// TLAB events come by the million. Past a chunk's first few thousand, this joins those of one thread and stack that
/// follow each other closely, while the chunk is scanned and before any key is looked up.
class JfrAllocationRuns {
public:
    static constexpr std::size_t exactEvents = 5'000;
    static constexpr Duration longestRun = 10ms;
    /// Six varints.
    static constexpr std::size_t overrun = 54;

    JfrAllocationRuns(const JfrTypes& types, const JfrClock& clock);

    bool joins(std::uint64_t typeId) const
    {
        return (m_inNewTlab && typeId == m_inNewTlab->id) || (m_outsideTlab && typeId == m_outsideTlab->id);
    }
    /// For a type that it joins. False if the record is left to be read on its own. To spare a check for each byte, it
    /// may look up to `overrun` bytes beyond the body.
    bool take(std::uint64_t typeId, FileBytes body);
    void clear();

    /// Calls `visit(first record, the bytes that the later ones allocated)` for each run.
    template <class Visit>
    void forEach(Visit visit) const
    {
        for (const Run& run : m_runs)
            visit(JfrRecord{run.type, FileBytes(m_bodies).subspan(run.bodyBegin, run.bodySize)}, run.laterBytes);
    }

private:
    struct Run {
        const JfrType* type = nullptr;
        /// Of its first record, in m_bodies.
        std::size_t bodyBegin = 0;
        std::size_t bodySize = 0;
        std::int64_t laterBytes = 0;
    };

    struct OpenRun {
        std::uint64_t thread = 0;
        std::uint64_t stack = 0;
        std::uint64_t ticks = 0;
        const JfrType* type = nullptr;
        std::size_t index = 0;
    };

    static constexpr unsigned openRunBits = 12;

    static std::uint64_t takeVarint(const std::byte*& at);
    void addRun(const JfrType* type, FileBytes body);

    const JfrType* m_inNewTlab = nullptr;
    const JfrType* m_outsideTlab = nullptr;
    std::uint64_t m_runTicks;
    std::size_t m_seen = 0;
    /// By a hash of thread and stack. A collision only ends a run early.
    std::vector<OpenRun> m_open = std::vector<OpenRun>(std::size_t{1} << openRunBits);
    std::vector<Run> m_runs;
    std::vector<std::byte> m_bodies;
};

[[gnu::always_inline]] inline std::uint64_t JfrAllocationRuns::takeVarint(const std::byte*& at)
{
    auto value = static_cast<std::uint64_t>(*at++);
    std::uint64_t group = value;
#pragma GCC unroll 8
    for (unsigned shift = 7; shift <= 56; shift += 7) {
        if (group < 0x80)
            break;
        group = static_cast<std::uint64_t>(*at++);
        // The 1 cancels the top bit of the byte before.
        value += (group - 1) << shift;
    }
    return value;
}

[[gnu::always_inline]] inline bool JfrAllocationRuns::take(std::uint64_t typeId, FileBytes body)
{
    if (++m_seen <= exactEvents)
        return false;
    const bool isInNewTlab = m_inNewTlab && typeId == m_inNewTlab->id;
    const std::byte* at = body.data();
    const std::uint64_t ticks = takeVarint(at);
    const std::uint64_t thread = takeVarint(at);
    const std::uint64_t stack = takeVarint(at);
    takeVarint(at);
    const std::uint64_t size = takeVarint(at);
    const std::uint64_t bytes = isInNewTlab ? std::max(size, takeVarint(at)) : size;
    if (at > body.data() + body.size() || bytes == 0 || bytes > jvm_limits::heaviestSample)
        return false;

    const JfrType* type = isInNewTlab ? m_inNewTlab : m_outsideTlab;
    const std::uint64_t key = (thread << 32U) + 2 * stack + (isInNewTlab ? 1 : 0);
    OpenRun& open = m_open[key * 0x9e3779b97f4a7c15U >> (64 - openRunBits)];
    if (open.type == type && open.thread == thread && open.stack == stack && ticks - open.ticks < m_runTicks &&
        m_runs[open.index].laterBytes < jvm_limits::heaviestSample) {
        m_runs[open.index].laterBytes += static_cast<std::int64_t>(bytes);
    } else {
        open = {thread, stack, ticks, type, m_runs.size()};
        addRun(type, body);
    }
    return true;
}

} // namespace stallview::jvm
