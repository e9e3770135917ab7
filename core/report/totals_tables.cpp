#include "core/report/totals_tables.h"

#include "core/analysis/totals.h"

namespace stallview {
namespace {

void addStateColumns(Table& table, const Trace& trace, std::span<const State> states)
{
    const Recorded has = trace.recordedAnywhere();
    for (const State state : states) {
        table.columns.push_back({stateName(state).replace('-', '_') + "_ns",
                                 has.shows(state) ? stateTitle(state, trace.recordedEverywhere()) : QString()});
    }
    table.columns.push_back({"host", trace.hosts.size() > 1 ? "Host" : ""});
}

void addStateCells(TableRow& row, std::span<const State> states, const StateTotals& time, const Trace& trace,
                   HostId host)
{
    // Without context switches, an interrupt is known to be a CPU's but not whose time it took.
    const bool isBlind = isThread(row.place.thread) && !trace.recordedOn(host).switches;
    const Recorded has = isBlind ? Recorded() : trace.recordedOn(host);
    const bool hasStates = !isThread(row.place.thread) || trace.thread(row.place.thread).hasStates();
    row.cells.reserve(row.cells.size() + states.size() + 1);
    for (const State state : states) {
        if (hasStates && has.shows(state))
            row.cells.emplace_back(time[state]);
        else
            row.cells.emplace_back();
    }
    row.cells.emplace_back(trace.hosts.value(valueOf(host)));
}

} // namespace

QString stateTitle(State state, const Recorded& recorded)
{
    static const std::array<QString, stateCount> titles{"Unknown", "Running",  "Syscall", "IRQ",
                                                        "Softirq", "Wait CPU", "Blocked", "Idle"};
    const bool includesWaiting = state == State::Blocked && recorded.switches && !recorded.wakeups;
    return includesWaiting ? "Blocked or wait CPU" : titles.at(indexOf(state));
}

Table threadsTable(const Trace& trace, TimeRange range)
{
    Table table{{{"tid", "TID"}, {"pid", "PID"}, {"name", "Thread"}}};
    addStateColumns(table, trace, threadStates);
    for (const ThreadTotals& totals : threadTotals(trace, range)) {
        const Thread& thread = trace.thread(totals.thread);
        TableRow row{{cellOf(thread.tid), cellOf(thread.pid), thread.name}, {.thread = totals.thread}};
        addStateCells(row, threadStates, totals.time, trace, thread.host);
        table.rows.push_back(std::move(row));
    }
    return table;
}

Table cpusTable(const Trace& trace, TimeRange range)
{
    Table table{{{"cpu", "CPU"}}};
    addStateColumns(table, trace, cpuStates);
    const std::vector<StateTotals> totals = cpuTotals(trace, range);
    for (std::size_t i = 0; i < totals.size(); ++i) {
        TableRow row{{std::int64_t{trace.cpus[i].number}}, {.cpu = static_cast<CpuId>(i)}};
        addStateCells(row, cpuStates, totals[i], trace, trace.cpus[i].host);
        table.rows.push_back(std::move(row));
    }
    return table;
}

} // namespace stallview
