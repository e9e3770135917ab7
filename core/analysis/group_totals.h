#pragma once

#include "core/analysis/process_tree.h"
#include "core/analysis/thread_choice.h"

namespace stallview::analysis {

/// What threads are added up by. Tree is Process, in the order of the process tree.
enum class ThreadGrouping : std::uint8_t { Process, Name, Tree, Container };

/// The threads of one process, name or container on one host.
struct GroupTotals {
    ThreadId busiest = ThreadId::Unknown;
    /// Those that its threads belong to, as positions in the ProcessTree, the oldest first.
    std::vector<std::uint32_t> processes;
    std::int64_t threads = 0;
    bool hasStates = false;
    StateTotals time;
    /// Its part of the time that all the host's threads, chosen or not, were on a CPU. Unknown if none was.
    std::optional<double> cpuShare;
    /// For ThreadGrouping::Tree: how many of its ancestors are listed, and its time on a CPU with its descendants'.
    std::int64_t depth = 0;
    Duration treeOnCpu{};
};

/// Of the chosen threads that live in the range, the longest on a CPU first. In a tree that holds among siblings.
std::vector<GroupTotals> groupTotals(const Trace& trace, const ProcessTree& tree, TimeRange range,
                                     ThreadGrouping grouping, const ThreadChoice& threads = {});

} // namespace stallview::analysis
