#include "core/report/path_tables.h"

#include "core/model/text.h"

namespace stallview {
namespace {

Cell awaitedCell(const Trace& trace, const PathSegment& segment)
{
    const QString name = awaitedName(trace, segment);
    return name.isEmpty() ? Cell() : Cell(name);
}

QString doingOf(const Trace& trace, const PathSegment& segment)
{
    static constexpr std::array doings{"in an unknown state", "running",           "in system calls", "under IRQs",
                                       "under softirqs",      "waiting for a CPU", "blocked",         "idle"};
    const QString awaited = awaitedName(trace, segment);
    if (awaited.isEmpty())
        return doings.at(indexOf(segment.state()));
    const Waker waker = segment.wake->waker;
    const bool isDevice = waker == Waker::Disk || waker == Waker::Network;
    return "waiting for " + QString(isDevice ? "the " : waker == Waker::Timer ? "a " : "") + awaited;
}

} // namespace

QString awaitedName(const Trace& trace, const PathSegment& segment)
{
    if (!segment.wake || segment.wake->waker == Waker::Unknown)
        return {};
    const bool isNamedInterrupt = segment.wake->waker == Waker::Interrupt && segment.wake->name() != NameId::None;
    return (isNamedInterrupt ? "interrupt " : "") + trace.wakerName(*segment.wake);
}

QString segmentDetail(const Trace& trace, const PathSegment& segment)
{
    QString detail = trace.detail(segment.label);
    if (segment.file != NameId::None)
        detail += " on " + trace.name(segment.file);
    const QString awaited = awaitedName(trace, segment);
    return awaited.isEmpty() || detail.isEmpty() ? awaited + detail : awaited + ": " + detail;
}

std::vector<TableColumn> pathColumns()
{
    return {{"begin_ns", "Begin"}, {"end_ns", ""},     {"duration_ns", "Length"}, {"tid", "TID"},
            {"name", "Thread"},    {"state", "State"}, {"detail", "Detail"},      {"waited_for", ""}};
}

TableRow pathRow(const Trace& trace, const PathSegment& segment)
{
    const Thread& thread = trace.thread(segment.thread);
    return {{segment.range.begin, segment.range.end, segment.range.length(), cellOf(thread.tid), thread.name,
             stateName(segment.state()), segmentDetail(trace, segment), awaitedCell(trace, segment)},
            {segment.range, segment.thread}};
}

QString pathSentence(const Trace& trace, const PathSummary& path)
{
    if (path.totals.empty())
        return {};
    const PathTotal& largest = path.totals.front();
    return formatShare(toSeconds(largest.time) / toSeconds(path.range.length())) + " of this " +
           formatDuration(path.range.length()) + " path is " + trace.thread(largest.longest.thread).name + ' ' +
           doingOf(trace, largest.longest) + '.';
}

Table pathTotalsTable(const Trace& trace, const PathSummary& path)
{
    Table table{{{"tid", "TID"},
                 {"name", "Thread"},
                 {"state", "State"},
                 {"waited_for", "Waited for"},
                 {"total_ns", "Time"},
                 {"share", "Share"},
                 {"segments", "Segments"}}};
    for (const PathTotal& total : path.totals) {
        const PathSegment& longest = total.longest;
        const Thread& thread = trace.thread(longest.thread);
        table.rows.push_back(
            {{cellOf(thread.tid), thread.name, stateName(longest.state()), awaitedCell(trace, longest), total.time,
              Share{toSeconds(total.time) / toSeconds(path.range.length())}, Count{total.segments}},
             {longest.range, longest.thread}});
    }
    return table;
}

} // namespace stallview
