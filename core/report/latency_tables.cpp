#include "core/report/latency_tables.h"

#include "core/analysis/cpu_waits.h"
#include "core/model/recordable.h"
#include "core/model/text.h"
#include "core/report/field_cells.h"

#include <QJsonArray>
#include <QJsonObject>

namespace stallview::report {
namespace {

QString qualifiedLatencyName(analysis::LatencyKind kind, const QString& name)
{
    return kind == analysis::LatencyKind::SoftirqRaise ? name + " (raise to entry)" : name;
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

Cell priorityCell(std::optional<analysis::Priority> priority)
{
    return priority ? Cell(Nested{valueOf(*priority), analysis::priorityText(*priority)}) : Cell();
}

TableRow latencyRow(analysis::LatencyKind kind, const QString& name, const analysis::LatencyStatistics& of,
                    Tid tid = Tid::Unknown, std::optional<analysis::Priority> priority = std::nullopt)
{
    return {{latencyKindName(kind), qualifiedLatencyName(kind, name), cellOf(tid), Count{of.count}, of.min, of.p50,
             of.p90, of.p99, of.max, of.mean(), of.total, priorityCell(priority)},
            placeOf(of.histogram.back().worst)};
}

QString cpuHolderName(const Trace& trace, const analysis::CpuHolder& holder)
{
    const analysis::CpuWait& wait = holder.example;
    if (wait.isThrottled)
        return "throttled (inferred)";
    if (wait.interrupt != NameId::None)
        return "interrupt " + trace.name(wait.interrupt);
    if (holder.threads == 1)
        return trace.threadName(wait.holder);
    return trace.thread(wait.holder).name + " (" + formatCount(std::int64_t(holder.threads)) + " threads)";
}

double shareOf(const analysis::CpuHolder& holder, Duration whole)
{
    return toSeconds(holder.time) / toSeconds(whole);
}

std::vector<analysis::CpuHolder> namedHolders(const Trace& trace, ThreadId thread, TimeRange wait)
{
    constexpr double leastNamedShare = 0.02;
    std::vector<analysis::CpuHolder> holders = analysis::cpuHolders(trace, thread, wait);
    while (holders.size() > analysis::mostNamedCpuHolders ||
           (holders.size() > 1 && shareOf(holders.back(), wait.length()) < leastNamedShare))
        holders.pop_back();
    return holders;
}

QString holdersText(const Trace& trace, const std::vector<analysis::CpuHolder>& holders, Duration whole)
{
    QStringList parts;
    for (const analysis::CpuHolder& holder : holders)
        parts << cpuHolderName(trace, holder) + ' ' + formatShare(shareOf(holder, whole));
    return parts.join(", ");
}

/// "fw-poll (375) 99.9 %, RT 90, in read; idle 0.1 %".
Nested holdersInFull(const Trace& trace, const std::vector<analysis::CpuHolder>& holders, Duration whole)
{
    QJsonArray objects;
    QStringList texts;
    for (const analysis::CpuHolder& holder : holders) {
        const ThreadId thread = holder.example.holder;
        const std::optional<analysis::Priority> priority =
            analysis::priorityAt(trace, thread, holder.example.range.begin);
        const QString syscall = trace.name(holder.syscall);
        objects.append(
            QJsonObject{{"name", isThread(thread) ? trace.thread(thread).name : cpuHolderName(trace, holder)},
                        {"tid", cellJson(tidCell(trace, thread))},
                        {"threads", isThread(thread) ? qint64(holder.threads) : 0},
                        {"share", shareOf(holder, whole)},
                        {"priority", cellJson(priorityCell(priority))},
                        {"syscall", syscall.isEmpty() ? QJsonValue() : syscall}});
        texts << holdersText(trace, {holder}, whole) +
                     (priority ? ", " + analysis::priorityText(*priority) : QString()) +
                     (syscall.isEmpty() ? QString() : ", in " + syscall);
    }
    return {objects, texts.join("; ")};
}

/// The part of a timer's case from the wake-up on.
TimeRange waitAfterTimer(const Trace& trace, const analysis::LatencyCase& one)
{
    const std::optional<Interval> last = trace.thread(one.thread).states.at(one.range.end - 1ns);
    return last && last->state() == State::WaitCpu ? last->range.clippedTo(one.range) : TimeRange();
}

} // namespace

QString latencyKindName(analysis::LatencyKind kind)
{
    return analysis::infoOf(kind).name;
}

QString howToRecordMissing(analysis::LatencyKind kind, const Trace& trace)
{
    return howToRecord(trace.tracer, analysis::infoOf(kind).lackedEvents(trace, trace.recordedAnywhere()));
}

QStringList latencyOmissions(const Trace& trace, const analysis::Latencies& latencies, TimeRange range,
                             const analysis::LatencyFilter& filter)
{
    const auto lacked = [&](const Recorded& recorded) {
        return eventNames(trace.tracer, analysis::infoOf(latencies.kind).lackedEvents(trace, recorded));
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
    const std::optional<analysis::LatencyCase> cut = analysis::longestCutWait(trace, latencies.kind, range, filter);
    if (cut && cut->range.length() > latencies.all.max) {
        notes << "A longer wait is not counted, since it reaches beyond the range: " + trace.threadName(cut->thread) +
                     " waited " + formatDuration(cut->range.length()) +
                     (cut->range.end >= trace.extent.end ? " or more." : ".");
    }
    return notes;
}

QString cpuHoldersText(const Trace& trace, ThreadId thread, TimeRange wait)
{
    return holdersText(trace, namedHolders(trace, thread, wait), wait.length());
}

Place placeOf(const analysis::LatencyCase& one)
{
    return {one.range, one.thread, one.cpu, one.lane, one.level};
}

Table latencyTable(const Trace& trace, const analysis::Latencies& latencies)
{
    Table table = emptyLatencyTable();
    for (const analysis::LatencyStatistics& each : latencies.bySubject) {
        const analysis::LatencyKind kind = latencies.kind;
        const QString name = analysis::latencySubjectName(trace, kind, each.subject);
        const analysis::LatencyCase& worst = each.histogram.back().worst;
        table.rows.push_back(analysis::isWaitForCpu(kind) ? latencyRow(kind, name, each, trace.thread(worst.thread).tid,
                                                                       analysis::priorityOf(trace, kind, worst))
                                                          : latencyRow(kind, name, each));
    }
    return table;
}

Table latencySummaryTable(const analysis::Latencies& latencies)
{
    Table table = emptyLatencyTable();
    if (latencies.all.count > 0)
        table.rows.push_back(latencyRow(latencies.kind, "all", latencies.all));
    return table;
}

Table worstCasesTable(const Trace& trace, analysis::LatencyKind kind, const std::vector<analysis::LatencyCase>& cases,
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
                 {"timer_delay_ns", kind == analysis::LatencyKind::Timer ? "Timer late" : ""},
                 {"holders", analysis::isWaitForCpu(kind) ? "Held by" : ""}}};
    for (const analysis::LatencyCase& one : cases) {
        if (stop.stop_requested())
            break;
        const bool isOfThread = isThread(one.thread);
        const bool isOfCpu = one.cpu != CpuId::Unknown;
        const TimeRange wait = kind == analysis::LatencyKind::Timer ? waitAfterTimer(trace, one) : one.range;
        const std::vector<analysis::CpuHolder> holders = analysis::isWaitForCpu(kind) && !wait.empty()
                                                             ? namedHolders(trace, one.thread, wait)
                                                             : std::vector<analysis::CpuHolder>();
        const Duration length = one.range.length();
        table.rows.push_back(
            {{latencyKindName(kind), length,
              qualifiedLatencyName(kind, analysis::latencySubjectName(trace, kind, one.subject)),
              isOfCpu ? trace.cpuName(one.cpu) : trace.threadName(one.thread), one.range.begin, one.range.end,
              tidCell(trace, one.thread), isOfCpu ? Cell(std::int64_t{trace.cpu(one.cpu).number}) : Cell(),
              holders.empty() ? Cell() : Cell(holdersText(trace, holders, length)),
              isOfThread ? priorityCell(analysis::priorityOf(trace, kind, one)) : Cell(),
              kind == analysis::LatencyKind::Timer ? Cell(length - wait.length()) : Cell(),
              holders.empty() ? Cell() : Cell(holdersInFull(trace, holders, length))},
             placeOf(one)});
    }
    return table;
}

} // namespace stallview::report
