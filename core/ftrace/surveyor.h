#pragma once

#include "core/tracepoints/raw_syscalls.h"
#include "core/tracepoints/tracepoint_file.h"

namespace stallview::ftrace {

/// Gathers what ftrace's files do not state, and only their events show.
class Surveyor {
public:
    tracepoints::Survey survey;
    tracepoints::ArchitectureEvidence evidence;

    /// The CPU is under kernel::maxCpus. It marks the formats that stacks follow.
    void noteEvent(tracepoints::Format& format, Time time, int cpu);
    /// Events are missing between the CPU's last and its next.
    void noteLoss(int cpu, std::uint64_t events);
    /// Some CPU's buffer has wrapped, so any may have had events before its first.
    void noteOverwriting() { m_wasOverwritten = true; }

    bool hasStacks() const { return m_hasStacks; }
    tracepoints::Survey finish();

private:
    struct Cpu {
        std::optional<Time> first;
        Time last;
        tracepoints::Format* lastFormat = nullptr;
        /// The position of a loss that its next event ends.
        std::optional<std::size_t> openLoss;
    };

    Cpu& cpuNumbered(int number);

    std::vector<Cpu> m_cpus;
    /// By id.
    std::vector<bool> m_isListed;
    bool m_hasStacks = false;
    bool m_wasOverwritten = false;
};

} // namespace stallview::ftrace
