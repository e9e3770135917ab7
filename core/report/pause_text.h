#pragma once

#include "core/analysis/pause_causes.h"

namespace stallview::report {

/// What held the JVMs up, or may have, without being in a list of their stops. Empty if nothing.
QString unlistedPausesNote(const Trace& trace);

/// "67 %", as sentences and legends round a share.
QString wholePercent(double share);

/// As the command line spells it: "cpu-contention".
QString causeName(analysis::Spent cause);
/// For a legend: "CPU held by others".
QString spentTitle(analysis::Spent spent);

/// The thread, system call or interrupt to blame. Empty if there is none.
QString culpritName(const Trace& trace, const analysis::StopCause& stop);

/// One plain sentence on why the stop took as long as it did, and another if the JVM's CPU times add to that.
QString explanationOf(const Trace& trace, const analysis::StopCause& stop);

/// Who held the thread's CPU, what it was blocked in and what interrupted it, each with its time.
QStringList holdUpsOf(const Trace& trace, const JvmStop& stop, const analysis::StopThread& thread);

} // namespace stallview::report
