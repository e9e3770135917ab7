#include "core/report/pause_tables.h"

#include "core/report/pause_text.h"

#include <QJsonObject>

namespace stallview {
namespace {

Nested sharesCell(const StopCause& stop)
{
    QJsonObject json;
    for (std::size_t i = 0; i < spentCount; ++i)
        json.insert(causeName(static_cast<Spent>(i)), stop.shares[i]);
    return {json, {}};
}

} // namespace

Table pausesTable(const Trace& trace, const std::vector<StopCause>& stops)
{
    Table table{{{"begin_ns", "Begin"},
                 {"end_ns", ""},
                 {"duration_ns", "Length"},
                 {"time_to_safepoint_ns", ""},
                 {"jvm", trace.jvms.size() > 1 ? "JVM" : ""},
                 {"gc_id", "GC"},
                 {"name", "Name"},
                 {"cause", "Cause"},
                 {"culprit", "Culprit"},
                 {"culprit_tid", ""},
                 {"culprit_pid", ""},
                 {"shares", ""},
                 {"explanation", "Explanation"}}};
    table.rows.reserve(stops.size());
    for (const StopCause& each : stops) {
        const TimeRange range = each.stop->range;
        const QString culprit = culpritName(trace, each);
        const Thread* thread = isThread(each.culpritThread()) ? &trace.thread(each.culpritThread()) : nullptr;
        table.rows.push_back(
            {{range.begin, range.end, range.length(), cellOf(each.stop->timeToSafepoint), each.jvm->name,
              cellOf(each.jvm->gcIdOf(*each.stop)), each.jvm->stopName(*each.stop), causeName(each.cause),
              culprit.isEmpty() ? Cell() : Cell(culprit), thread ? cellOf(thread->tid) : Cell(),
              thread ? cellOf(thread->pid) : Cell(), sharesCell(each), explanationOf(trace, each)},
             {each.jvm->clock.isPlaced() ? std::optional(range) : std::nullopt}});
    }
    return table;
}

Table stopThreadsTable(const Trace& trace, const JvmStop& stop, const std::vector<StopThread>& threads)
{
    static constexpr std::array parts{"leader", "late for the safepoint", "GC worker"};
    Table table{{{"stop_begin_ns", "Stop"},
                 {"tid", "TID"},
                 {"name", "Thread"},
                 {"part", "Part"},
                 {"running_ns", "Running"},
                 {"wait_cpu_ns", "Wait CPU"},
                 {"blocked_ns", "Blocked"},
                 {"interrupts_ns", "Interrupts"},
                 {"unknown_ns", "Unknown"},
                 {"held_up_by", "Held up by"}}};
    for (const StopThread& each : threads) {
        const Thread& thread = trace.thread(each.thread);
        const StateTotals& time = each.time;
        table.rows.push_back(
            {{stop.range.begin, cellOf(thread.tid), thread.name, QString(parts.at(indexOf(each.part))),
              time[State::Running] + time[State::Syscall], time[State::WaitCpu], time[State::Blocked],
              time[State::Irq] + time[State::Softirq], time[State::Unknown], holdUpsOf(trace, each).join("; ")},
             {stop.range, each.thread}});
    }
    return table;
}

} // namespace stallview
