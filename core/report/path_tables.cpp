#include "core/report/path_tables.h"

namespace stallview {
namespace {

Cell awaitedCell(const Trace& trace, const PathSegment& segment)
{
    const QString name = awaitedName(trace, segment);
    return name.isEmpty() ? Cell() : Cell(name);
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
