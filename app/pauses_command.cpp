#include "app/command.h"
#include "core/report/pause_tables.h"

namespace stallview {
namespace {

ExitStatus printPauses(const Invocation& call)
{
    const Trace& trace = *call.trace;
    if (trace.jvms.empty())
        report("warning: there is no JVM recording; name a JFR file or a GC log too");
    const std::vector<StopCause> stops = stopCauses(trace, call.range);
    if (!call.arguments.isSet("threads")) {
        call.print(pausesTable(trace, stops));
        return ExitStatus::Done;
    }
    TableWriter writer(call.out, call.format, stopThreadsTable(trace, {}, {}).columns, trace.span.begin);
    for (const StopCause& stop : stops) {
        for (const TableRow& row : stopThreadsTable(trace, *stop.stop, stopThreads(trace, stop)).rows)
            writer.add(row.cells);
    }
    return ExitStatus::Done;
}

const CommandRegistration pausesCommand({
    .name = "pauses",
    .summary = "Every JVM stop, longest first, with its cause.",
    .options = {{"threads", "Split the time of each thread that a stop waited for."}},
    .run = printPauses,
});

} // namespace
} // namespace stallview
