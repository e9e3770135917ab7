#pragma once

#include "core/model/trace.h"
#include "tests/support/ctf_writer.h"

namespace stallview::test {

/// Takes CtfWriter's script, whose lines may also end in semicolons. "switch A>B/STATE", "waking T@CPU" and
/// "wakeup T@CPU" are short for the events with their fields; a thread is named "t" and its tid unless `names` has it.
/// Context fields go in brackets before the event's name.
void writeScript(const QString& folder, QString script, const CtfWriter::Options& options = {},
                 const std::map<int, QString>& names = {});
TracePtr traceOfScript(const QString& script, const CtfWriter::Options& options = {},
                       const std::map<int, QString>& names = {});

/// "0 unknown; 10 syscall read; 20 dead", in nanoseconds from the trace's start.
QString told(const Trace& trace, const Track& track);
/// The same for each thread that had the tid, with " | " between.
QString toldOfTid(const Trace& trace, int tid);

} // namespace stallview::test
