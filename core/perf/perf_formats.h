#pragma once

#include "core/perf/perf_file.h"
#include "core/tracepoints/record.h"

namespace stallview::perf {

/// A format for each kind of record that is passed on. Those that are not the kernel's own have a 64-bit word for
/// each number, in this machine's byte order.
struct PerfFormats {
    explicit PerfFormats(const PerfFile& file);

    /// Those that may occur.
    std::vector<const tracepoints::Format*> recorded() const;

    /// In the order of the attrs. For a sample that is no tracepoint's: ip, period and, if recorded, addr.
    std::vector<tracepoints::Format> ofAttrs;
    /// From context-switch records: prev_pid, next_pid and prev_state. Only where no sched_switch tells the same.
    std::optional<tracepoints::Format> switches;
    /// Whether those are only the switches onto a CPU, which sched_switch lacks when it follows some threads only.
    bool areSwitchesInOnly = false;
    /// For CodeTracker, which says what their fields are.
    tracepoints::Format mapping;
    tracepoints::Format newProcess;

    /// Each is the rest of a sentence about the file.
    std::vector<Diagnostic> diagnostics;
};

} // namespace stallview::perf
