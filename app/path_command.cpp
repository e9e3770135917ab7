#include "app/command.h"
#include "core/report/path_tables.h"

namespace stallview::app {
namespace {

ExitStatus printPath(const Invocation& call)
{
    const Trace& trace = *call.trace;
    const QString tid = call.arguments.value("tid");
    std::vector<ThreadId> threads = trace.threadsWithTid(static_cast<Tid>(tid.toInt()));
    const QString wantedHost = call.arguments.value("host");
    std::erase_if(threads, [&](ThreadId id) {
        return !wantedHost.isEmpty() && trace.hosts.value(valueOf(trace.thread(id).host)) != wantedHost;
    });
    if (threads.empty())
        return fail(ExitStatus::UnusableInput,
                    "the trace has no thread with tid " + tid + (wantedHost.isEmpty() ? "" : " on " + wantedHost));
    if (!trace.recordedFor(threads.front()).wakeups)
        tellUser("warning: the trace has no sched_waking events, so the path cannot leave the thread");
    const HostId host = trace.thread(threads.front()).host;
    if (std::erase_if(threads, [&](ThreadId id) { return trace.thread(id).host != host; }) > 0)
        tellUser("warning: several hosts have a tid " + tid + "; this is the one on " +
                 trace.hosts.value(valueOf(host)) + ". --host chooses another");

    // A reused tid has several threads, one after another.
    const bool wantsTotals = call.arguments.isSet("totals");
    report::TableWriter writer(call.out, call.format,
                               wantsTotals ? report::pathTotalsTable(trace, {}).columns : report::pathColumns(),
                               trace.extent.begin);
    for (const ThreadId thread : threads) {
        if (wantsTotals) {
            for (const report::TableRow& row :
                 report::pathTotalsTable(trace, analysis::summarisePath(trace, thread, call.range)).rows)
                writer.add(row.cells);
        } else {
            analysis::walkCriticalPath(trace, thread, call.range, [&](const analysis::PathSegment& segment) {
                writer.add(report::pathRow(trace, segment).cells);
            });
        }
    }
    return ExitStatus::Done;
}

const CommandRegistration pathCommand({
    .name = "path",
    .summary = "The critical path of a thread: what it waited for, from waker to waker.",
    .options = {{"tid", "The thread.", "N"},
                {"host", "Its host, where several have that tid.", "NAME"},
                {"totals", "Total the path by thread and state."}},
    .misuse =
        [](const QCommandLineParser& arguments) {
            return arguments.isSet("tid") ? misusedNumber(arguments, {"tid"}) : "path takes --tid N";
        },
    .run = printPath,
});

} // namespace
} // namespace stallview::app
