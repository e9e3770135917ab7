#include "core/report/latency_tables.h"

#include "core/analysis/cpu_waits.h"
#include "core/model/text.h"

#include <QJsonArray>
#include <QJsonObject>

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
             {"total_ns", "Total"},
             {"priority", "Priority"}}};
}

Cell priorityCell(std::optional<Priority> priority)
{
    return priority ? Cell(Nested{valueOf(*priority), priorityText(*priority)}) : Cell();
}

TableRow latencyRow(LatencyKind kind, const QString& name, const LatencyStatistics& of, Tid tid = Tid::Unknown,
                    std::optional<Priority> priority = std::nullopt)
{
    return {{latencyKindName(kind), qualifiedLatencyName(kind, name), cellOf(tid), Count{of.count}, of.min, of.p50,
             of.p90, of.p99, of.max, of.mean(), of.total, priorityCell(priority)},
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

double shareOf(const CpuHolder& holder, Duration whole)
{
    return toSeconds(holder.time) / toSeconds(whole);
}

std::vector<CpuHolder> namedHolders(const Trace& trace, ThreadId thread, TimeRange wait)
{
    constexpr double leastNamedShare = 0.02;
    std::vector<CpuHolder> holders = cpuHolders(trace, thread, wait);
    while (holders.size() > mostNamedCpuHolders ||
           (holders.size() > 1 && shareOf(holders.back(), wait.length()) < leastNamedShare))
        holders.pop_back();
    return holders;
}

QString holdersText(const Trace& trace, const std::vector<CpuHolder>& holders, Duration whole)
{
    QStringList parts;
    for (const CpuHolder& holder : holders)
        parts << cpuHolderName(trace, holder) + ' ' + formatShare(shareOf(holder, whole));
    return parts.join(", ");
}

/// "fw-poll (375) 99.9 %, RT 90, in read; idle 0.1 %".
Nested holdersInFull(const Trace& trace, const std::vector<CpuHolder>& holders, Duration whole)
{
    QJsonArray objects;
    QStringList texts;
    for (const CpuHolder& holder : holders) {
        const ThreadId thread = holder.example.holder;
        const std::optional<Priority> priority = priorityAt(trace, thread, holder.example.range.begin);
        const QString syscall = trace.name(holder.syscall);
        objects.append(
            QJsonObject{{"name", isThread(thread) ? trace.thread(thread).name : cpuHolderName(trace, holder)},
                        {"tid", cellJson(isThread(thread) ? cellOf(trace.thread(thread).tid) : Cell())},
                        {"threads", isThread(thread) ? qint64(holder.threads) : 0},
                        {"share", shareOf(holder, whole)},
                        {"priority", cellJson(priorityCell(priority))},
                        {"syscall", syscall.isEmpty() ? QJsonValue() : syscall}});
        texts << holdersText(trace, {holder}, whole) + (priority ? ", " + priorityText(*priority) : QString()) +
                     (syscall.isEmpty() ? QString() : ", in " + syscall);
    }
    return {objects, texts.join("; ")};
}

/// The part of a timer's case from the wake-up on.
TimeRange waitAfterTimer(const Trace& trace, const LatencyCase& one)
{
    const std::optional<Interval> last = trace.thread(one.thread).states.at(one.range.end - 1ns);
    return last && last->state() == State::WaitCpu ? last->range.clippedTo(one.range) : TimeRange();
}

} // namespace

QString latencyKindName(LatencyKind kind)
{
    return infoOf(kind).name;
}

QString eventsMissingFor(LatencyKind kind, const Trace& trace)
{
    return infoOf(kind).lackedEvents(trace, trace.recordedAnywhere());
}

QStringList latencyOmissions(const Trace& trace, const Latencies& latencies, TimeRange range,
                             const LatencyFilter& filter)
{
    const auto lacked = [&](const Recorded& recorded) {
        return QString(infoOf(latencies.kind).lackedEvents(trace, recorded));
    };
    QStringList notes;
    QStringList lacking;
    for (const Cpu& cpu : trace.cpus) {
        if (!lacked(trace.recordedOn(cpu.host)).isEmpty())
            lacking << trace.hosts.value(valueOf(cpu.host));
    }
    lacking.removeDuplicates();
    if (!lacking.isEmpty() && latencies.all.count > 0) {
        notes << "Cases are missing: " + lacking.join(", ") + " did not record " + lacked(trace.recordedEverywhere()) +
                     '.';
    }
    const std::optional<LatencyCase> cut = longestCutWait(trace, latencies.kind, range, filter);
    if (cut && cut->range.length() > latencies.all.max) {
        notes << "A longer wait is not counted, since it reaches beyond the range: " + trace.threadName(cut->thread) +
                     " waited " + formatDuration(cut->range.length()) +
                     (cut->range.end >= trace.span.end ? " or more." : ".");
    }
    return notes;
}

QString cpuHoldersText(const Trace& trace, ThreadId thread, TimeRange wait)
{
    return holdersText(trace, namedHolders(trace, thread, wait), wait.length());
}

Place placeOf(const LatencyCase& one)
{
    return {one.range, one.thread, one.cpu, one.lane, one.level};
}

Table latencyTable(const Trace& trace, const Latencies& latencies)
{
    Table table = emptyLatencyTable();
    for (const LatencyStatistics& each : latencies.bySubject) {
        const LatencyKind kind = latencies.kind;
        const QString name = latencySubjectName(trace, kind, each.subject);
        const LatencyCase& worst = each.histogram.back().worst;
        table.rows.push_back(isWaitForCpu(kind) ? latencyRow(kind, name, each, trace.thread(worst.thread).tid,
                                                             priorityOf(trace, kind, worst))
                                                : latencyRow(kind, name, each));
    }
    return table;
}

Table latencySummaryTable(const Latencies& latencies)
{
    Table table = emptyLatencyTable();
    if (latencies.all.count > 0)
        table.rows.push_back(latencyRow(latencies.kind, "all", latencies.all));
    return table;
}

Table worstCasesTable(const Trace& trace, LatencyKind kind, const std::vector<LatencyCase>& cases,
                      const std::stop_token& stop)
{
    Table table{{{"kind", "Kind"},
                 {"duration_ns", "Length"},
                 {"name", "Name"},
                 {"where", "Where"},
                 {"begin_ns", "Begin"},
                 {"end_ns", ""},
                 {"tid", ""},
                 {"cpu", ""},
                 {"held_by", ""},
                 {"priority", "Priority"},
                 {"timer_delay_ns", kind == LatencyKind::Timer ? "Timer late" : ""},
                 {"holders", isWaitForCpu(kind) ? "Held by" : ""}}};
    for (const LatencyCase& one : cases) {
        if (stop.stop_requested())
            break;
        const bool isOfThread = isThread(one.thread);
        const bool isOfCpu = one.cpu != CpuId::Unknown;
        const TimeRange wait = kind == LatencyKind::Timer ? waitAfterTimer(trace, one) : one.range;
        const std::vector<CpuHolder> holders =
            isWaitForCpu(kind) && !wait.empty() ? namedHolders(trace, one.thread, wait) : std::vector<CpuHolder>();
        const Duration length = one.range.length();
        table.rows.push_back(
            {{latencyKindName(kind), length, qualifiedLatencyName(kind, latencySubjectName(trace, kind, one.subject)),
              isOfCpu ? trace.cpuName(one.cpu) : trace.threadName(one.thread), one.range.begin, one.range.end,
              isOfThread ? cellOf(trace.thread(one.thread).tid) : Cell(),
              isOfCpu ? Cell(std::int64_t{trace.cpu(one.cpu).number}) : Cell(),
              holders.empty() ? Cell() : Cell(holdersText(trace, holders, length)),
              isOfThread ? priorityCell(priorityOf(trace, kind, one)) : Cell(),
              kind == LatencyKind::Timer ? Cell(length - wait.length()) : Cell(),
              holders.empty() ? Cell() : Cell(holdersInFull(trace, holders, length))},
             placeOf(one)});
    }
    return table;
}

} // namespace stallview
