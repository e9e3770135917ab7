#include "app/command.h"
#include "core/report/path_tables.h"

namespace stallview {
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
        report("warning: the trace has no sched_waking events, so the path cannot leave the thread");
    const HostId host = trace.thread(threads.front()).host;
    if (std::erase_if(threads, [&](ThreadId id) { return trace.thread(id).host != host; }) > 0)
        report("warning: several hosts have a tid " + tid + "; this is the one on " + trace.hosts.value(valueOf(host)) +
               ". --host chooses another");

    // A reused tid has several threads, one after another.
    const bool wantsTotals = call.arguments.isSet("totals");
    TableWriter writer(call.out, call.format, wantsTotals ? pathTotalsTable(trace, {}).columns : pathColumns(),
                       trace.span.begin);
    for (const ThreadId thread : threads) {
        if (wantsTotals) {
            for (const TableRow& row : pathTotalsTable(trace, summarisePath(trace, thread, call.range)).rows)
                writer.add(row.cells);
        } else {
            walkCriticalPath(trace, thread, call.range,
                             [&](const PathSegment& segment) { writer.add(pathRow(trace, segment).cells); });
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
} // namespace stallview
