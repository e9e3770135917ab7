#include "app/command.h"
#include "core/report/pause_tables.h"
#include "core/report/pause_text.h"

namespace stallview {
namespace {

ExitStatus printPauses(const Invocation& call)
{
    const Trace& trace = *call.trace;
    if (trace.jvms.empty())
        report("warning: there is no JVM recording; name a JFR file or a GC log too");
    if (const QString note = unlistedPausesNote(trace); !note.isEmpty())
        report("warning: " + note);
    const bool wantsThreads = call.arguments.isSet("threads");
    const std::vector<TableColumn> columns =
        wantsThreads ? stopThreadsTable(trace, {}, {}).columns : pauseColumns(trace);
    TableWriter writer(call.out, call.format, columns, trace.span.begin);
    forEachStopCause(trace, call.range, [&](const StopCause& stop) {
        if (!wantsThreads) {
            writer.add(pauseCells(trace, stop, columns, call.format == Format::Text));
        } else if (const std::vector<StopThread> threads = stopThreads(trace, stop); !threads.empty()) {
            for (const TableRow& row : stopThreadsTable(trace, *stop.stop, threads).rows)
                writer.add(row.cells);
        }
    });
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
