#pragma once

#include "core/perf/perf_record.h"

#include <unordered_set>

namespace stallview::perf {

/// Finds the processes that ran a 32-bit program, whose system calls have other numbers than the machine's own. The
/// kernel maps the vDSO of a 64-bit program above 4 GiB.
class NarrowProcessFinder {
public:
    /// Takes records in any order.
    void add(const PerfHeader& header, const PerfRecord& record);
    /// Their pids in perf's pid namespace.
    std::unordered_set<int> finish() const;

private:
    struct Process {
        int parent = -1;
        bool ranNarrow = false;
        bool ranWide = false;
    };

    std::unordered_map<int, Process> m_processes;
};

} // namespace stallview::perf
