#include "app/command.h"
#include "core/report/pause_tables.h"
#include "core/report/pause_text.h"

namespace stallview::app {
namespace {

ExitStatus printPauses(const Invocation& call)
{
    const Trace& trace = *call.trace;
    if (trace.jvms.empty())
        tellUser("warning: there is no JVM recording; name a JFR file or a GC log too");
    if (const QString note = report::unlistedPausesNote(trace); !note.isEmpty())
        tellUser("warning: " + note);
    const auto write = call.arguments.isSet("threads") ? report::writeStopThreads : report::writePauses;
    write(call.out, call.format, trace, call.range);
    return ExitStatus::Done;
}

const CommandRegistration pausesCommand({
    .name = "pauses",
    .summary = "Every JVM stop, longest first, with its cause.",
    .options = {{"threads", "Split the time of each thread that a stop waited for."}},
    .run = printPauses,
});

} // namespace
} // namespace stallview::app
