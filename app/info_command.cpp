#include "app/command.h"
#include "core/model/text.h"
#include "core/report/clock_tables.h"
#include "core/report/jvm_contents.h"

#include <QDateTime>
#include <QJsonArray>

namespace stallview::app {
namespace {

report::Nested diagnosticsCell(const Trace& trace, bool warnings)
{
    QJsonArray messages;
    QStringList lines;
    for (const Diagnostic& diagnostic : trace.diagnostics) {
        if (diagnostic.isWarning() != warnings)
            continue;
        const bool hasRemedy = !diagnostic.remedy.isEmpty();
        messages << diagnostic.message + (hasRemedy ? " Next time: " + diagnostic.remedy : "");
        lines << printable(diagnostic.message);
        if (hasRemedy)
            lines << "  Next time: " + printable(diagnostic.remedy);
    }
    return {messages, lines.isEmpty() ? "none" : lines.join('\n')};
}

report::Table gapsTable(const Trace& trace)
{
    report::Table table{{{"cpu", "CPU"}, {"host", "Host"}, {"begin_ns", "Begin"}, {"end_ns", "End"}}};
    for (const Cpu& cpu : trace.cpus) {
        for (const TimeRange gap : cpu.gaps)
            table.rows.push_back(
                {{std::int64_t{cpu.number}, trace.hosts.value(valueOf(cpu.host)), gap.begin, gap.end}});
    }
    return table;
}

report::Nested clocksCell(const Trace& trace)
{
    report::Nested cell = report::nestedTable(report::hostClocksTable(trace), trace.extent.begin);
    QStringList lines;
    for (qsizetype i = 0; i < trace.hosts.size(); ++i)
        lines << printable(trace.hosts[i]) + ": " + report::hostClockText(trace, static_cast<HostId>(i));
    cell.text = lines.join('\n');
    return cell;
}

report::Cell beginCell(const Trace& trace)
{
    const Duration begin = trace.extent.begin.time_since_epoch();
    if (trace.clock == TraceClock::TimeOfDay)
        return QDateTime::fromMSecsSinceEpoch(begin / 1ms).toUTC().toString(Qt::ISODateWithMs);
    return report::Nested{QJsonValue(),
                          trace.clock == TraceClock::Counter
                              ? "at count " + formatCount(begin.count())
                              : "at " + formatSeconds(begin) + " s on the tracer's clock, which has no date"};
}

ExitStatus printInfo(const Invocation& call)
{
    const Trace& trace = *call.trace;
    // Figures without a title are left out of the table for people.
    const auto ifTraced = [&](const QString& title) { return trace.eventSource ? title : QString(); };
    const bool hasAdvice = !std::ranges::all_of(trace.diagnostics, &Diagnostic::isWarning);
    const QStringList jvmContents = report::describeJvmContents(trace);
    call.print(std::vector<report::Figure>{
        {{"title", "Trace"}, trace.title},
        {{"hosts", ifTraced("Hosts")}, trace.hosts.join(", ")},
        {{"tracer", ifTraced("Tracer")}, trace.eventSource ? report::Cell(tracerName(trace.tracer)) : report::Cell()},
        {{"begin", "Begins"}, beginCell(trace)},
        {{"begin_ns", ""}, trace.extent.begin},
        {{"end_ns", ""}, trace.extent.end},
        {{"duration_ns", "Length"}, trace.extent.length()},
        {{"events", ifTraced("Events")}, report::Count{std::int64_t(trace.events)}},
        {{"lost_events", trace.countsLostEvents ? "Lost events" : ""},
         trace.countsLostEvents ? report::Cell(report::Count{std::int64_t(trace.lostEvents)}) : report::Cell()},
        {{"cpus", ifTraced("CPUs")}, report::Count{std::ssize(trace.cpus)}},
        {{"threads", trace.threads.empty() ? ifTraced("Threads") : "Threads"},
         report::Count{std::ssize(trace.threads)}},
        {{"jvms", "JVMs"}, report::Count{std::ssize(trace.jvms)}},
        {{"gaps", ""}, report::nestedTable(gapsTable(trace), trace.extent.begin)},
        {{"clocks", trace.hosts.size() > 1 ? "Clocks" : ""}, clocksCell(trace)},
        {{"warnings", "Warnings"}, diagnosticsCell(trace, true)},
        {{"not_recorded", hasAdvice ? "Not recorded" : ifTraced("Not recorded")}, diagnosticsCell(trace, false)},
        {{"jvm_contents", jvmContents.isEmpty() ? "" : "In the JVM files"},
         report::Nested{QJsonArray::fromStringList(jvmContents), jvmContents.join('\n')}},
    });
    return ExitStatus::Done;
}

const CommandRegistration infoCommand({
    .name = "info",
    .summary = "What the whole trace holds, and what is lost, damaged or not recorded.",
    .run = printInfo,
    .usesLanes = true,
});

} // namespace
} // namespace stallview::app
