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
    const bool wantsThreads = call.arguments.isSet("threads");
    const std::vector<report::TableColumn> columns =
        wantsThreads ? report::stopThreadsTable(trace, {}, {}).columns : report::pauseColumns(trace);
    report::TableWriter writer(call.out, call.format, columns, trace.extent.begin);
    analysis::forEachStopCause(trace, call.range, [&](const analysis::StopCause& stop) {
        if (!wantsThreads) {
            writer.add(report::pauseCells(trace, stop, columns, call.format == report::Format::Text));
        } else if (const std::vector<analysis::StopThread> threads = analysis::stopThreads(trace, stop);
                   !threads.empty()) {
            for (const report::TableRow& row : report::stopThreadsTable(trace, *stop.stop, threads).rows)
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
} // namespace stallview::app
