#include "app/thread_options.h"
#include "core/model/text.h"
#include "core/report/latency_tables.h"
#include "core/report/span_tables.h"

namespace stallview::app {
namespace {

std::vector<analysis::LatencyKind> kindsAskedFor(const QCommandLineParser& arguments)
{
    std::vector<analysis::LatencyKind> kinds;
    std::ranges::copy_if(analysis::latencyKinds, std::back_inserter(kinds), [&](analysis::LatencyKind kind) {
        return arguments.isSet("kind") ? arguments.value("kind") == report::latencyKindName(kind)
                                       : analysis::infoOf(kind).listed == analysis::LatencyKindInfo::Listed::Always;
    });
    return kinds;
}

QStringList latencyKindNames()
{
    QStringList names;
    for (const analysis::LatencyKind kind : analysis::latencyKinds)
        names << report::latencyKindName(kind);
    names.removeDuplicates();
    return names;
}

QString misuseOfLatency(const QCommandLineParser& arguments)
{
    if (kindsAskedFor(arguments).empty())
        return "--kind takes " + listInWords(latencyKindNames(), "or") + ", not \"" + arguments.value("kind") + '"';
    if (arguments.isSet("worst") && arguments.isSet("summary"))
        return "latency takes either --worst N or --summary";
    return misusedNumber(arguments, {"worst", "tid"});
}

void warnOfMissingEvents(const Trace& trace, analysis::LatencyKind kind)
{
    const QString missing = report::howToRecordMissing(kind, trace);
    if (!missing.isEmpty() && kind != analysis::LatencyKind::SoftirqRaise)
        tellUser("warning: the trace lacks the events for " + report::latencyKindName(kind) +
                 " latencies; record them with: " + missing);
    if (kind == analysis::LatencyKind::Span && !analysis::hasProgramSpans(trace))
        tellUser("warning: " + report::noSpansNotice);
}

ExitStatus printLatencies(const Invocation& call)
{
    const Trace& trace = *call.trace;
    const Result<analysis::ThreadChoice> threads = threadChoiceOf(call);
    if (!threads)
        return fail(ExitStatus::UnusableInput, threads.error().message);
    const analysis::LatencyFilter filter{*threads, call.arguments.isSet("real-time")};
    report::Table all;
    for (const analysis::LatencyKind kind : kindsAskedFor(call.arguments)) {
        warnOfMissingEvents(trace, kind);
        const analysis::Latencies found =
            analysis::latencies(trace, kind, call.range, call.arguments.value("worst").toUInt(), filter);
        for (const QString& omission : report::latencyOmissions(trace, found, call.range, filter))
            tellUser("warning: " + report::latencyKindName(kind) + " latencies: " + omission);
        report::Table table = call.arguments.isSet("worst")     ? report::worstCasesTable(trace, kind, found.worst)
                              : call.arguments.isSet("summary") ? report::latencySummaryTable(found)
                                                                : report::latencyTable(trace, found);
        // The first kind is a wait, if any is, and its table has the most to show.
        if (all.columns.empty())
            all.columns = table.columns;
        std::ranges::move(table.rows, std::back_inserter(all.rows));
    }
    call.print(all);
    return ExitStatus::Done;
}

const CommandRegistration latencyCommand({
    .name = "latency",
    .summary = "Latencies of wake-ups, timers, system calls and interrupts, with percentiles.",
    .options = withThreadOptions({{"kind", "Only " + listInWords(latencyKindNames(), "or") + '.', "KIND"},
                                  {"summary", "One row for each kind."},
                                  {"worst", "List the N longest cases of each kind.", "N"},
                                  {"real-time", "Only threads while they have a real-time priority."}}),
    .choices = {{"kind", latencyKindNames()}},
    .misuse = misuseOfLatency,
    .run = printLatencies,
    .usesLanes = true,
});

} // namespace
} // namespace stallview::app
