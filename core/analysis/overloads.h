#pragma once

#include "core/analysis/explanation.h"

#include <stop_token>

namespace stallview::analysis {

// Plain facts, which need no habit to break. Their victim is no thread, and the time lost is how long they lasted.

/// For each host, when threads queued for CPUs that had no idle time, and who filled them.
std::vector<Finding> saturatedCpus(const Trace& trace, TimeRange range, const std::stop_token& stop);
/// For each host, when interrupts took most of a CPU.
std::vector<Finding> interruptStorms(const Trace& trace, TimeRange range);
/// When requests queued because the disk would take no more, and whose they were.
std::vector<Finding> fullDiskQueues(const Trace& trace, TimeRange range);
/// When threads of one name kept starting others, a thousand a second or more.
std::vector<Finding> forkStorms(const Trace& trace, TimeRange range);
/// At most one, with no time lost: the program did not stall, but a stall there is not seen.
std::vector<Finding> recordingGaps(const Trace& trace, TimeRange range);

} // namespace stallview::analysis
