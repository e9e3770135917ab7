#pragma once

#include "core/analysis/pause_causes.h"

namespace stallview {

/// As the command line spells it: "cpu-contention".
QString causeName(Spent cause);
/// For a legend: "CPU held by others".
QString spentTitle(Spent spent);

/// The thread, system call or interrupt to blame. Empty if there is none.
QString culpritName(const Trace& trace, const StopCause& stop);

/// One plain sentence on why the stop took as long as it did.
QString explanationOf(const Trace& trace, const StopCause& stop);

/// Who held the thread's CPU, what it was blocked in and what interrupted it, each with its share of the stop.
QStringList holdUpsOf(const Trace& trace, const StopThread& thread);

} // namespace stallview
