#include "core/perf/narrow_processes.h"

namespace stallview::perf {

void NarrowProcessFinder::add(const PerfHeader& header, const PerfRecord& record)
{
    ByteCursor fields = header.cursor(record.data);
    const int pid = fields.i32();
    const int parent = fields.i32();
    if (record.head.type == PERF_RECORD_FORK && parent != pid && record.time != 0ns) {
        m_processes[pid].parent = parent;
    } else if (record.head.type == PERF_RECORD_MMAP || record.head.type == PERF_RECORD_MMAP2) {
        if (const bool isLow = fields.u64() >> 32U == 0; record.data.find("[vdso]") != std::string_view::npos)
            (isLow ? m_processes[pid].ranNarrow : m_processes[pid].ranWide) = true;
    }
}

std::unordered_set<int> NarrowProcessFinder::finish() const
{
    // Pids are reused, so a process can seem its own ancestor.
    constexpr int mostGenerations = 64;
    std::unordered_set<int> narrow;
    for (const auto& [pid, process] : m_processes) {
        // One that has run no program of its own runs its parent's.
        const Process* source = &process;
        for (int i = 0;
             i < mostGenerations && !source->ranNarrow && !source->ranWide && m_processes.contains(source->parent); ++i)
            source = &m_processes.at(source->parent);
        if (source->ranNarrow)
            narrow.insert(pid);
    }
    return narrow;
}

} // namespace stallview::perf
