#include "app/command.h"
#include "core/report/jvm_rows.h"
#include "core/report/latency_tables.h"

namespace stallview {
namespace {

std::vector<LatencyKind> kindsAskedFor(const QCommandLineParser& arguments)
{
    std::vector<LatencyKind> kinds;
    std::ranges::copy_if(latencyKinds, std::back_inserter(kinds), [&](LatencyKind kind) {
        // CPU waits include the wake-ups, which would then be counted twice.
        return arguments.isSet("kind") ? arguments.value("kind") == latencyKindName(kind)
                                       : kind != LatencyKind::CpuWait;
    });
    return kinds;
}

QStringList latencyKindNames()
{
    QStringList names;
    for (const LatencyKind kind : latencyKinds)
        names << latencyKindName(kind);
    names.removeDuplicates();
    return names;
}

QString misuseOfLatency(const QCommandLineParser& arguments)
{
    if (kindsAskedFor(arguments).empty())
        return "--kind takes wakeup, cpu-wait, syscall, irq or softirq, not \"" + arguments.value("kind") + '"';
    if (arguments.isSet("worst") && arguments.isSet("summary"))
        return "latency takes either --worst N or --summary";
    return misusedNumber(arguments, {"worst"});
}

ExitStatus printLatencies(const Invocation& call)
{
    const Trace& trace = *call.trace;
    Table all;
    for (const LatencyKind kind : kindsAskedFor(call.arguments)) {
        const QString missing = eventsMissingFor(kind, trace.recordedAnywhere());
        if (!missing.isEmpty() && kind != LatencyKind::SoftirqRaise)
            report("warning: the trace lacks the events for " + latencyKindName(kind) +
                   " latencies; record them with: lttng enable-event --kernel " + missing);
        const Latencies found = latencies(trace, kind, call.range, call.arguments.value("worst").toUInt());
        for (const QString& omission : latencyOmissions(trace, found, call.range))
            report("warning: " + latencyKindName(kind) + " latencies: " + omission);
        Table table = call.arguments.isSet("worst")     ? worstCasesTable(trace, kind, found.all.worst)
                      : call.arguments.isSet("summary") ? latencySummaryTable(found)
                                                        : latencyTable(trace, found);
        if (call.arguments.isSet("worst")) {
            table.columns.push_back({"held_by", "Held by"});
            for (TableRow& row : table.rows)
                row.cells.push_back(
                    isWaitForCpu(kind) ? textCell(cpuHoldersText(trace, row.place.thread, *row.place.range)) : Cell());
        }
        all.columns = table.columns;
        std::ranges::move(table.rows, std::back_inserter(all.rows));
    }
    call.print(all);
    return ExitStatus::Done;
}

const CommandRegistration latencyCommand({
    .name = "latency",
    .summary = "Latencies of wake-ups, system calls and interrupts, with percentiles.",
    .options = {{"kind", "Only wakeup, cpu-wait (preemptions too), syscall, irq or softirq.", "KIND"},
                {"summary", "One row for each kind."},
                {"worst", "List the N longest cases of each kind.", "N"}},
    .choices = {{"kind", latencyKindNames()}},
    .misuse = misuseOfLatency,
    .run = printLatencies,
});

} // namespace
} // namespace stallview
