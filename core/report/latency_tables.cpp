#include "core/report/latency_tables.h"

#include "core/analysis/cpu_waits.h"
#include "core/model/text.h"

namespace stallview {
namespace {

QString qualifiedLatencyName(LatencyKind kind, const QString& name)
{
    return kind == LatencyKind::SoftirqRaise ? name + " (raise to entry)" : name;
}

Table emptyLatencyTable()
{
    return {{{"kind", "Kind"},
             {"name", "Name"},
             {"tid", "TID"},
             {"count", "Count"},
             {"min_ns", "Min"},
             {"p50_ns", "Median"},
             {"p90_ns", "p90"},
             {"p99_ns", "p99"},
             {"max_ns", "Max"},
             {"mean_ns", "Mean"},
             {"total_ns", "Total"}}};
}

TableRow latencyRow(LatencyKind kind, const QString& name, Tid tid, const LatencyStatistics& of)
{
    return {{latencyKindName(kind), qualifiedLatencyName(kind, name), cellOf(tid), Count{of.count}, of.min, of.p50,
             of.p90, of.p99, of.max, of.mean(), of.total},
            placeOf(of.histogram.back().worst)};
}

QString cpuHolderName(const Trace& trace, const CpuHolder& holder)
{
    const CpuWait& wait = holder.example;
    if (wait.isThrottled)
        return "throttled (inferred)";
    if (wait.interrupt != NameId::None)
        return "interrupt " + trace.name(wait.interrupt);
    if (holder.threads == 1)
        return trace.threadName(wait.holder);
    return trace.thread(wait.holder).name + " (" + formatCount(std::int64_t(holder.threads)) + " threads)";
}

} // namespace

QString latencyKindName(LatencyKind kind)
{
    static constexpr std::array names{"wakeup", "cpu-wait", "syscall", "irq", "softirq", "softirq"};
    return names.at(indexOf(kind));
}

QString eventsMissingFor(LatencyKind kind, const Recorded& recorded)
{
    switch (kind) {
    case LatencyKind::Wakeup:
    case LatencyKind::CpuWait:
        return recorded.wakeups && recorded.switches ? "" : "sched_switch,sched_waking,sched_wakeup_new";
    case LatencyKind::Syscall:
        return !recorded.syscalls ? "--syscall --all" : recorded.switches ? "" : "sched_switch";
    case LatencyKind::Irq:
        return recorded.irqs ? "" : "'irq_handler_*'";
    case LatencyKind::Softirq:
    case LatencyKind::SoftirqRaise:
        break;
    }
    return recorded.softirqs ? "" : "'irq_softirq_*'";
}

QStringList latencyOmissions(const Trace& trace, const Latencies& latencies, TimeRange range)
{
    QStringList notes;
    QStringList lacking;
    for (const Cpu& cpu : trace.cpus) {
        if (!eventsMissingFor(latencies.kind, trace.recordedOn(cpu.host)).isEmpty())
            lacking << trace.hosts.value(valueOf(cpu.host));
    }
    lacking.removeDuplicates();
    if (!lacking.isEmpty() && latencies.all.count > 0) {
        notes << "Cases are missing: " + lacking.join(", ") + " did not record " +
                     eventsMissingFor(latencies.kind, trace.recordedEverywhere()) + '.';
    }
    const std::optional<LatencyCase> cut = longestCutWait(trace, latencies.kind, range);
    if (cut && cut->range.length() > latencies.all.max) {
        notes << "A longer wait is not counted, since it reaches beyond the range: " + trace.threadName(cut->thread) +
                     " waited " + formatDuration(cut->range.length()) +
                     (cut->range.end >= trace.span.end ? " or more." : ".");
    }
    return notes;
}

QString cpuHoldersText(const Trace& trace, ThreadId thread, TimeRange wait)
{
    constexpr qsizetype mostNamed = 3;
    constexpr double leastNamedShare = 0.02;
    QStringList parts;
    for (const CpuHolder& holder : cpuHolders(trace, thread, wait)) {
        const double share = toSeconds(holder.time) / toSeconds(wait.length());
        if (parts.isEmpty() || (parts.size() < mostNamed && share >= leastNamedShare))
            parts << cpuHolderName(trace, holder) + ' ' + formatShare(share);
    }
    return parts.join(", ");
}

Place placeOf(const LatencyCase& one)
{
    return {one.range, one.thread, one.cpu};
}

Table latencyTable(const Trace& trace, const Latencies& latencies)
{
    Table table = emptyLatencyTable();
    for (const LatencyStatistics& each : latencies.bySubject) {
        const Tid tid =
            isWaitForCpu(latencies.kind) ? trace.thread(static_cast<ThreadId>(each.subject)).tid : Tid::Unknown;
        table.rows.push_back(
            latencyRow(latencies.kind, latencySubjectName(trace, latencies.kind, each.subject), tid, each));
    }
    return table;
}

Table latencySummaryTable(const Latencies& latencies)
{
    Table table = emptyLatencyTable();
    if (latencies.all.count > 0)
        table.rows.push_back(latencyRow(latencies.kind, "all", Tid::Unknown, latencies.all));
    return table;
}

Table worstCasesTable(const Trace& trace, LatencyKind kind, const std::vector<LatencyCase>& cases)
{
    Table table{{{"kind", "Kind"},
                 {"duration_ns", "Length"},
                 {"name", "Name"},
                 {"where", "Where"},
                 {"begin_ns", "Begin"},
                 {"end_ns", ""},
                 {"tid", ""},
                 {"cpu", ""}}};
    for (const LatencyCase& one : cases) {
        const bool isOfThread = isThread(one.thread);
        table.rows.push_back({{latencyKindName(kind), one.range.length(),
                               qualifiedLatencyName(kind, latencySubjectName(trace, kind, one.subject)),
                               isOfThread ? trace.threadName(one.thread) : trace.cpuName(one.cpu), one.range.begin,
                               one.range.end, isOfThread ? cellOf(trace.thread(one.thread).tid) : Cell(),
                               isOfThread ? Cell() : Cell(std::int64_t{trace.cpu(one.cpu).number})},
                              placeOf(one)});
    }
    return table;
}

} // namespace stallview
