#pragma once

#include "core/model/trace.h"

namespace stallview::analysis {

/// Whether it is one of the kernel's threads that work for others, such as a kworker, a journal's or an interrupt's.
bool isKernelHelper(const Trace& trace, ThreadId thread);

/// Whether it is such a helper, or any other child of kthreadd.
bool isKernelThread(const Trace& trace, ThreadId thread);

/// By thread, whether it belongs to LTTng, perf or trace-cmd.
std::vector<bool> tracerThreads(const Trace& trace);
bool isTracerThread(const Trace& trace, ThreadId thread);

/// False where either's process is unknown.
bool areOfOneProcess(const Trace& trace, ThreadId one, ThreadId other);

/// Whether any such event occurs. Tracers differ in how a name begins.
bool hasEventEndingIn(const Trace& trace, QStringView end);

/// Without timers' events, a timer's wake-up looks like one by the thread that it interrupted.
bool seesTimers(const Trace& trace);

} // namespace stallview::analysis
