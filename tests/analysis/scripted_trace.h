#pragma once

#include "core/model/trace.h"

namespace stallview::test {

/// Loads a trace made from steps of "MILLISECOND CPU WHAT", apart by semicolons and in any order. WHAT is one of:
///
///     run N        thread N, or 0 for idle, preempts the CPU's thread
///     sleep [N]    the thread sleeps, and N or the idle task runs
///     io [N]       as sleep, but uninterruptibly
///     wake N@CPU   sched_waking
///     tick N@CPU   the same from a timer
///     loss UNTIL   events are lost
///
/// or an event as for CtfWriter. Thread N is named "tN" and belongs to process N / 10 * 10. At time 0 all CPUs are
/// idle and the `sleepers` asleep. The trace ends at time 1000, or else with its last step.
TracePtr scriptedTrace(int cpus, const std::vector<int>& sleepers, const QString& script);

ThreadId threadWithTid(const Trace& trace, int tid);

} // namespace stallview::test
