#pragma once

#include "core/analysis/explanation.h"

namespace stallview::analysis {

/// By thread, whether it belongs to LTTng, perf or trace-cmd.
std::vector<bool> tracerThreads(const Trace& trace);
bool isTracerThread(const Trace& trace, ThreadId thread);

/// The name, with a note if the thread is the tracer's.
QString blamedName(const Trace& trace, const Culprit& culprit);

/// "once", "twice", "3 times".
QString timesText(std::size_t count);

/// "a", "a and b", "a, b and c", and beyond three "a, b and 5 others". Repeats count once.
QString namesText(QStringList names);

/// What findings cannot be made from this recording, and what to record for them.
QStringList blindSpotsOf(const Trace& trace, bool hasHabits);

} // namespace stallview::analysis
