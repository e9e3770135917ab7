#include "core/report/path_tables.h"

#include "core/model/text.h"

#include <map>
#include <set>

namespace stallview::report {
namespace {

QString doingOf(const Trace& trace, const analysis::PathSegment& segment)
{
    static constexpr std::array doings{"in an unknown state", "running",           "in system calls", "under IRQs",
                                       "under softirqs",      "waiting for a CPU", "blocked",         "idle"};
    const QString awaited = awaitedName(trace, segment);
    if (segment.state() == State::Blocked && !trace.recordedFor(segment.thread).wakeups)
        return "blocked or waiting for a CPU";
    if (awaited.isEmpty())
        return doings.at(indexOf(segment.state()));
    const Waker waker = segment.wake->waker;
    const bool isDevice = waker == Waker::Disk || waker == Waker::Network;
    return "waiting for " + QString(isDevice ? "the " : waker == Waker::Timer ? "a " : "") + awaited;
}

/// The path's time in the threads of one name, as those of a pool, a parallel build or a forking program.
struct Namesakes {
    Duration time{};
    std::set<ThreadId> threads;
    std::map<QString, Duration> byDoing;
};

/// "mandb, over 473 processes".
QString namesakesText(const Trace& trace, const std::set<ThreadId>& threads)
{
    const QString& name = trace.thread(*threads.begin()).name;
    if (threads.size() == 1)
        return name;
    const bool areProcesses =
        std::ranges::all_of(threads, [&](ThreadId id) { return trace.thread(id).pid == trace.thread(id).tid; });
    return name + ", over " + formatCount(std::ssize(threads)) + (areProcesses ? " processes" : " threads");
}

/// "disk: uninterruptible in fsync on /var/db/log".
QString segmentDetail(const Trace& trace, const analysis::PathSegment& segment)
{
    QString detail = trace.detail(segment.label);
    if (segment.file != NameId::None)
        detail += " on " + trace.name(segment.file);
    const QString awaited = awaitedName(trace, segment);
    return awaited.isEmpty() || detail.isEmpty() ? awaited + detail : awaited + ": " + detail;
}

} // namespace

QString awaitedName(const Trace& trace, const analysis::PathSegment& segment)
{
    if (!segment.wake || segment.wake->waker == Waker::Unknown)
        return {};
    const bool isNamedInterrupt = segment.wake->waker == Waker::Interrupt && segment.wake->name() != NameId::None;
    return (isNamedInterrupt ? "interrupt " : "") + trace.wakerName(*segment.wake);
}

std::vector<TableColumn> pathColumns()
{
    return {{"begin_ns", "Begin"}, {"end_ns", ""},       {"duration_ns", "Length"}, {"tid", "TID"}, {"name", "Thread"},
            {"state", "State"},    {"detail", "Detail"}, {"waited_for", ""},        {"host", ""}};
}

TableRow pathRow(const Trace& trace, const analysis::PathSegment& segment)
{
    const Thread& thread = trace.thread(segment.thread);
    return {{segment.range.begin, segment.range.end, segment.range.length(), cellOf(thread.tid), thread.name,
             stateName(segment.state()), segmentDetail(trace, segment), textCell(awaitedName(trace, segment)),
             trace.hosts.value(valueOf(thread.host))},
            {segment.range, segment.thread}};
}

std::vector<analysis::PathSegment> firstSegments(const Trace& trace, ThreadId thread, TimeRange range,
                                                 const RowOrder& order, std::size_t most, const std::stop_token& stop)
{
    const std::vector<TableColumn> columns = pathColumns();
    const std::size_t column = std::ranges::find(columns, order.columnKey, &TableColumn::key) - columns.begin();
    FirstRows<analysis::PathSegment> first(most, order.direction, [&](const analysis::PathSegment& segment) {
        return pathRow(trace, segment).cells.at(column);
    });
    analysis::walkCriticalPath(
        trace, thread, range, [&](const analysis::PathSegment& segment) { first.offer(segment); }, stop);
    return first.take();
}

QString pathSentence(const Trace& trace, const analysis::PathSummary& path)
{
    if (path.totals.empty())
        return {};
    std::map<QString, Namesakes> byName;
    for (const analysis::PathTotal& total : path.totals) {
        Namesakes& group = byName[trace.thread(total.longest.thread).name];
        group.time += total.time;
        group.threads.insert(total.longest.thread);
        group.byDoing[doingOf(trace, total.longest)] += total.time;
    }
    const Namesakes& most =
        std::ranges::max_element(byName, {}, [](const auto& entry) { return entry.second.time; })->second;
    const auto& [doing, time] =
        *std::ranges::max_element(most.byDoing, {}, [](const auto& entry) { return entry.second; });
    const auto shareOf = [&](Duration part) { return formatShare(toSeconds(part) / toSeconds(path.range.length())); };
    const QString is =
        " of this " + formatDuration(path.range.length()) + " path is " + namesakesText(trace, most.threads);
    // One state of one thread tells the story by itself where it is most of the path, or all of that thread's part.
    if (most.threads.size() == 1 && (time * 2 > path.range.length() || time == most.time))
        return shareOf(time) + is + ' ' + doing + '.';
    return shareOf(most.time) + is +
           (time == most.time ? "; all of it is " + doing
                              : "; the largest part is " + doing + " (" + shareOf(time) + ')') +
           '.';
}

Table pathTotalsTable(const Trace& trace, const analysis::PathSummary& path)
{
    Table table{{{"tid", "TID"},
                 {"name", "Thread"},
                 {"state", "State"},
                 {"waited_for", "Waited for"},
                 {"total_ns", "Time"},
                 {"share", "Share"},
                 {"segments", "Segments"}}};
    for (const analysis::PathTotal& total : path.totals) {
        const analysis::PathSegment& longest = total.longest;
        const Thread& thread = trace.thread(longest.thread);
        table.rows.push_back(
            {{cellOf(thread.tid), thread.name, stateName(longest.state()), textCell(awaitedName(trace, longest)),
              total.time, Share{toSeconds(total.time) / toSeconds(path.range.length())}, Count{total.segments}},
             {longest.range, longest.thread}});
    }
    return table;
}

} // namespace stallview::report
