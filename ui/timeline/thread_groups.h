#pragma once

#include "core/analysis/process_tree.h"
#include "ui/view_state.h"

#include <map>
#include <span>

namespace stallview::ui {

/// Whether a thread counts as having run. One that was starved throughout is no sleeper, and must not be hidden.
inline bool wantedCpu(const StateTotals& time)
{
    return time.onCpu() + time[State::WaitCpu] > 0ns;
}

/// The threads of a trace by process, in the order in which the timeline lists them.
class ThreadGroups {
public:
    struct Process {
        /// Its first thread, which stands for it, and the one that it is named after.
        ThreadId first = ThreadId::Unknown;
        ThreadId leader = ThreadId::Unknown;
        Duration onCpu{};
        std::uint32_t begin = 0;
        /// Of its threads that ran.
        std::uint32_t count = 0;
        /// A position in families(), if a thread of it ran.
        std::uint32_t family = 0;
    };

    /// What is listed as one: several processes of one name, or else a single process.
    struct Family {
        /// The first of all its threads, which stands for it.
        ThreadId first = ThreadId::Unknown;
        Duration onCpu{};
        std::uint32_t begin = 0;
        std::uint32_t count = 0;
        /// Of its threads that ran.
        std::uint32_t threads = 0;
    };

    /// With `keepOrder`, for a later snapshot, threads that have begun to run go behind those listed already.
    void update(const Trace& trace, ThreadOrder order, bool keepOrder);
    /// The same, for the trace of the last update().
    void sort(const Trace& trace, ThreadOrder order, bool keepOrder = false);

    const analysis::ProcessTree& tree() const { return m_tree; }
    /// Those with a thread that ran, in order.
    const std::vector<Family>& families() const { return m_families; }
    std::span<const std::uint32_t> processesOf(const Family& family) const
    {
        return std::span(m_processOrder).subspan(family.begin, family.count);
    }
    const Family& familyOf(ThreadId thread) const { return m_families[processOf(thread).family]; }
    /// Of all the host's threads.
    Duration onCpu(HostId host) const { return m_onCpu.at(host); }
    const Process& process(std::uint32_t index) const { return m_processes[index]; }
    const Process& processOf(ThreadId thread) const { return m_processes[m_tree.processOf(thread)]; }
    std::span<const ThreadId> threadsOf(const Process& process) const
    {
        return std::span(m_threads).subspan(process.begin, process.count);
    }
    const std::vector<ThreadId>& neverRan() const { return m_neverRan; }
    bool ran(ThreadId thread) const { return m_ranks[indexOf(thread)].snapshot != Rank::never; }

private:
    /// The lowest comes first.
    struct Rank {
        static constexpr std::uint32_t never = 0xffffffff;

        /// The first snapshot in which it had run.
        std::uint32_t snapshot = never;
        std::int64_t value = 0;

        auto operator<=>(const Rank&) const = default; // NOLINT(modernize-use-nullptr): compares with 0
    };

    void groupByProcess(const Trace& trace);
    void rankThreads(const Trace& trace, ThreadOrder order);
    void arrange(const Trace& trace, ThreadOrder order);
    /// Takes the processes with their ranks, in that order.
    void gatherFamilies(const Trace& trace, ThreadOrder order, std::span<const std::pair<Rank, std::uint32_t>> ranked);

    std::vector<Rank> m_ranks;
    std::uint32_t m_snapshot = 0;
    std::vector<Process> m_processes;
    analysis::ProcessTree m_tree;
    std::vector<Family> m_families;
    std::map<HostId, Duration> m_onCpu;
    std::vector<std::uint32_t> m_processOrder;
    std::vector<ThreadId> m_threads;
    std::vector<ThreadId> m_neverRan;
};

} // namespace stallview::ui
