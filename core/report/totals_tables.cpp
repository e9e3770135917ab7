#include "core/report/totals_tables.h"

#include "core/analysis/totals.h"

#include <QJsonArray>
#include <QJsonObject>

namespace stallview::report {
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
                   HostId host, bool hasStates = true)
{
    // Without context switches, an interrupt is known to be a CPU's but not whose time it took.
    const bool isBlind = isThread(row.place.thread) && !trace.recordedOn(host).switches;
    const Recorded has = isBlind ? Recorded() : trace.recordedOn(host);
    row.cells.reserve(row.cells.size() + states.size() + 1);
    for (const State state : states) {
        if (hasStates && has.shows(state))
            row.cells.emplace_back(time[state]);
        else
            row.cells.emplace_back();
    }
    row.cells.emplace_back(trace.hosts.value(valueOf(host)));
}

/// What the table of a grouping says of one group, before its times.
class GroupCells {
public:
    GroupCells(const Trace& trace, const analysis::ProcessTree& tree, analysis::ThreadGrouping grouping)
        : m_trace(trace), m_tree(tree), m_grouping(grouping)
    {
    }

    std::vector<TableColumn> columns() const
    {
        const bool showsInner = analysis::hasContainers(m_trace);
        switch (m_grouping) {
        case analysis::ThreadGrouping::Name:
            return {{"pid", ""}, {"name", "Name"}, {"processes", "Processes"}};
        case analysis::ThreadGrouping::Container:
            return {{"pid_namespace", "Namespace"},
                    {"pid", "PID"},
                    {"name", "Container"},
                    {"processes", "Processes"},
                    {"namespace_pids", showsInner ? "Inner PIDs" : ""}};
        case analysis::ThreadGrouping::Process:
        case analysis::ThreadGrouping::Tree:
            break;
        }
        const bool isTree = m_grouping == analysis::ThreadGrouping::Tree;
        std::vector<TableColumn> result{{"pid", "PID"},
                                        {"parent_pid", "Parent"},
                                        {"namespace_pid", showsInner ? "Inner PID" : ""},
                                        {"name", "Process"}};
        if (isTree)
            result.insert(result.end(), {{"depth", ""}, {"tree_on_cpu_ns", "With descendants"}});
        return result;
    }

    std::vector<Cell> cells(const analysis::GroupTotals& group) const
    {
        const std::uint32_t first = group.processes.front();
        if (m_grouping == analysis::ThreadGrouping::Container)
            return ofContainer(group);
        if (m_grouping == analysis::ThreadGrouping::Name)
            return {group.processes.size() == 1 ? cellOf(leaderOf(first).pid) : Cell(),
                    m_trace.thread(group.busiest).name, Count{std::ssize(group.processes)}};
        std::vector<Cell> result{cellOf(leaderOf(first).pid), cellOf(parentPid(first)), cellOf(innerPid(first)),
                                 m_tree.name(m_trace, first)};
        if (m_grouping == analysis::ThreadGrouping::Tree) {
            constexpr std::int64_t deepestIndent = 16;
            const QString& name = m_tree.name(m_trace, first);
            const QString indent = QString("  ").repeated(std::clamp<std::int64_t>(group.depth - 1, 0, deepestIndent));
            result.back() = Nested{name, group.depth > 0 ? indent + "└ " + name : name};
            result.emplace_back(group.depth);
            result.push_back(group.hasStates ? Cell(group.treeOnCpu) : Cell());
        }
        return result;
    }

private:
    const Thread& leaderOf(std::uint32_t process) const { return m_trace.thread(m_tree.processes()[process].leader); }

    Tid innerPid(std::uint32_t process) const
    {
        const Thread& leader = leaderOf(process);
        return leader.tid == leader.pid ? leader.namespaceTid : Tid::Unknown;
    }

    Tid parentPid(std::uint32_t process) const
    {
        const std::uint32_t parent = m_tree.parentOf(process);
        return parent == analysis::ProcessTree::none ? Tid::Unknown : leaderOf(parent).pid;
    }

    std::vector<Cell> ofContainer(const analysis::GroupTotals& group) const
    {
        constexpr qsizetype mostInText = 4;
        const Count processes{std::ssize(group.processes)};
        const std::uint32_t index = m_tree.containerOf(group.processes.front());
        if (index == analysis::ProcessTree::none)
            return {Cell(), Cell(), QString("(unknown)"), processes, Cell()};
        const analysis::ProcessTree::Container& container = m_tree.containers()[index];
        if (container.inode == PidNamespace::Root)
            return {Cell(), Cell(), QString("(host)"), processes, Cell()};
        QJsonArray pids;
        QStringList pairs;
        for (const std::uint32_t process : group.processes) {
            const Cell inner = cellOf(innerPid(process));
            const Cell outer = cellOf(leaderOf(process).pid);
            pids.append(QJsonObject{{"namespace_pid", cellJson(inner)}, {"pid", cellJson(outer)}});
            if (pairs.size() <= mostInText)
                pairs << (pairs.size() < mostInText ? cellText(inner, {}) + " is " + cellText(outer, {}) : "…");
        }
        return {std::int64_t{valueOf(container.inode)}, cellOf(leaderOf(container.init).pid),
                m_tree.name(m_trace, container.init), processes, Nested{pids, pairs.join(", ")}};
    }

    const Trace& m_trace;
    const analysis::ProcessTree& m_tree;
    analysis::ThreadGrouping m_grouping;
};

} // namespace

QString stateTitle(State state, const Recorded& recorded)
{
    static const std::array<QString, stateCount> titles{"Unknown", "Running",  "Syscall", "IRQ",
                                                        "Softirq", "Wait CPU", "Blocked", "Idle"};
    const bool includesWaiting = state == State::Blocked && recorded.switches && !recorded.wakeups;
    return includesWaiting ? "Blocked or wait CPU" : titles.at(indexOf(state));
}

Table threadsTable(const Trace& trace, TimeRange range, const analysis::ThreadChoice& threads)
{
    Table table{{{"tid", "TID"}, {"pid", "PID"}, {"name", "Thread"}}};
    addStateColumns(table, trace, threadStates);
    table.columns.push_back({"namespace_tid", analysis::hasContainers(trace) ? "Inner TID" : ""});
    for (const analysis::ThreadTotals& totals : analysis::threadTotals(trace, range)) {
        if (!threads.passes(trace, totals.thread))
            continue;
        const Thread& thread = trace.thread(totals.thread);
        TableRow row{{cellOf(thread.tid), cellOf(thread.pid), thread.name}, {.thread = totals.thread}};
        addStateCells(row, threadStates, totals.time, trace, thread.host, thread.hasStates());
        row.cells.push_back(cellOf(thread.namespaceTid));
        table.rows.push_back(std::move(row));
    }
    return table;
}

Table groupTotalsTable(const Trace& trace, TimeRange range, analysis::ThreadGrouping grouping,
                       const analysis::ThreadChoice& threads)
{
    const analysis::ProcessTree tree(trace);
    const GroupCells names(trace, tree, grouping);
    Table table{names.columns()};
    table.columns.push_back({"threads", "Threads"});
    table.columns.push_back({"cpu_share", trace.recordedAnywhere().switches ? "Of CPU time" : ""});
    addStateColumns(table, trace, threadStates);
    for (const analysis::GroupTotals& group : analysis::groupTotals(trace, tree, range, grouping, threads)) {
        TableRow row{names.cells(group), {.thread = group.busiest}};
        row.cells.emplace_back(Count{group.threads});
        row.cells.push_back(group.cpuShare ? Cell(Share{*group.cpuShare}) : Cell());
        addStateCells(row, threadStates, group.time, trace, trace.thread(group.busiest).host, group.hasStates);
        table.rows.push_back(std::move(row));
    }
    return table;
}

Table cpusTable(const Trace& trace, TimeRange range)
{
    Table table{{{"cpu", "CPU"}}};
    addStateColumns(table, trace, cpuStates);
    const std::vector<StateTotals> totals = analysis::cpuTotals(trace, range);
    for (std::size_t i = 0; i < totals.size(); ++i) {
        TableRow row{{std::int64_t{trace.cpus[i].number}}, {.cpu = static_cast<CpuId>(i)}};
        addStateCells(row, cpuStates, totals[i], trace, trace.cpus[i].host);
        table.rows.push_back(std::move(row));
    }
    return table;
}

} // namespace stallview::report
