#pragma once

#include "core/analysis/process_tree.h"
#include "ui/view_state.h"

#include <QHash>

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
        /// If that is one.
        ThreadId onlyThread = ThreadId::Unknown;
    };

    /// With `keepOrder`, for a later snapshot, threads that have begun to run go behind those listed already.
    void update(const Trace& trace, ThreadOrder order, bool keepOrder);
    void sort(ThreadOrder order, bool keepOrder = false);

    /// These two take the trace of the last update().
    const QString& processName(const Trace& trace, ThreadId thread) const
    {
        return m_grouping.name(trace, m_grouping.processOf(thread));
    }
    const analysis::ProcessTree& tree(const Trace& trace) const;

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
    const Process& processOf(ThreadId thread) const { return m_processes[m_grouping.processOf(thread)]; }
    std::span<const ThreadId> threadsOf(const Process& process) const
    {
        return std::span(m_threads).subspan(process.begin, process.count);
    }
    const std::vector<ThreadId>& neverRan() const { return m_neverRan; }
    bool ran(ThreadId thread) const { return m_ranks[indexOf(thread)].snapshot != Rank::never; }
    /// Whether it has states and no lanes, and so takes exactly one row.
    bool hasOneRow(ThreadId thread) const { return m_hasOneRow[indexOf(thread)]; }

private:
    /// The lowest comes first.
    struct Rank {
        static constexpr std::uint32_t never = 0xffffffff;

        /// The first snapshot in which it had run.
        std::uint32_t snapshot = never;
        std::int64_t value = 0;

        auto operator<=>(const Rank&) const = default; // NOLINT(modernize-use-nullptr): compares with 0
    };

    /// What sorting needs of a thread. Fetching it from the trace would take far longer than the sort.
    struct SortKeys {
        Duration busy{};
        Duration waited{};
        Tid tid = Tid::Unknown;
        Tid pid = Tid::Unknown;
        bool ran = false;
    };

    /// A process's name on its host, and a number that it shares with its namesakes.
    struct NumberedName {
        std::pair<std::uint16_t, QString> name;
        std::uint32_t number = 0;
    };

    void readThreads(const Trace& trace);
    void numberNames(const Trace& trace);
    void rankThreads(ThreadOrder order);
    void arrange(ThreadOrder order);
    /// Takes the processes with their ranks, in that order.
    void gatherFamilies(ThreadOrder order, std::span<const std::pair<Rank, std::uint32_t>> ranked);

    std::vector<SortKeys> m_keys;
    std::vector<bool> m_hasOneRow;
    std::vector<Rank> m_ranks;
    std::uint32_t m_snapshot = 0;
    std::vector<Process> m_processes;
    analysis::Processes m_grouping;
    /// Only tooltips need it.
    mutable std::optional<analysis::ProcessTree> m_tree;
    /// By process. They are kept from one snapshot to the next, as few names change.
    std::vector<NumberedName> m_names;
    QHash<std::pair<std::uint16_t, QString>, std::uint32_t> m_nameNumbers;
    std::vector<Family> m_families;
    std::map<HostId, Duration> m_onCpu;
    std::vector<std::uint32_t> m_processOrder;
    std::vector<ThreadId> m_threads;
    std::vector<ThreadId> m_neverRan;
};

} // namespace stallview::ui
