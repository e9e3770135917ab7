#pragma once

#include "core/model/trace.h"
#include "tests/support/ctf_writer.h"

namespace stallview::test {

/// Writes the traces that a script tells of, and returns their folders.
///
/// A script is steps of "TIME CPU WHAT", in any order, each ended by a semicolon or a new line. TIME is a whole number
/// of nanoseconds unless it ends in us, ms or s. WHAT is an event, "NAME FIELD=VALUE...", or a shorthand:
///
///     switch A>B/STATE   sched_switch from thread A to B; 0 is the idle task
///     run N              N preempts the CPU's thread
///     sleep [N]          the CPU's thread sleeps, and N or the idle task runs
///     io [N]             as sleep, but uninterruptibly
///     waking N@CPU       sched_waking, also spelled wake; likewise wakeup and wakeup_new
///     tick N@CPU         sched_waking inside a timer's handler
///     flush              closes the CPU's packet; the next begins only with its first event
///     lose               closes the CPU's packet, and says that events were dropped from it
///     loss UNTIL         events are lost from now until that time
///
/// A value has the type that it looks like: -5, 0.5, 0xff00, {0xff00,0xff08}, word or "any text". Contexts go in
/// brackets before WHAT, and every event of a trace has the same ones: "10 0 [vpid=5 vtid=6] app:begin".
/// Thread N is named "tN" unless `names` has it.
///
/// The heading "kernel HOST" or "user HOST", in place of a step, begins another trace of that domain and host. Each
/// trace then gets a folder under `folder`.
QStringList writeScript(const QString& folder, const QString& script, const CtfWriter::Options& options = {},
                        const std::map<int, QString>& names = {});
TracePtr traceOfScript(const QString& script, const CtfWriter::Options& options = {},
                       const std::map<int, QString>& names = {});

/// The same with a start that suits analyses, and with bare times in milliseconds. At time 0 all CPUs are idle and the
/// `sleepers` asleep, thread N in process N / 10 * 10. The trace ends at time 1000, or else with its last step.
TracePtr scriptedTrace(int cpus, const std::vector<int>& sleepers, const QString& script);

ThreadId threadWithTid(const Trace& trace, int tid);

/// "0 unknown; 10 syscall read; 20 dead", in nanoseconds from the trace's start.
QString told(const Trace& trace, const Track& track);
/// The same for each thread that had the tid, with " | " between.
QString toldOfTid(const Trace& trace, int tid);

} // namespace stallview::test
