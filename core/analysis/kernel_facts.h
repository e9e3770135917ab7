#pragma once

#include "core/model/trace.h"

namespace stallview::analysis {

/// Whether it is one of the kernel's threads that work for others, such as a kworker, a journal's or an interrupt's.
bool isKernelHelper(const Trace& trace, ThreadId thread);

/// False where either's process is unknown.
bool areOfOneProcess(const Trace& trace, ThreadId one, ThreadId other);

/// Without timers' events, a timer's wake-up looks like one by the thread that it interrupted.
bool seesTimers(const Trace& trace);

} // namespace stallview::analysis
