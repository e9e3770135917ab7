#include "ui/timeline/row_caption.h"

#include "core/model/text.h"

namespace stallview {
namespace {

RowCaption jvmCaption(const Jvm& jvm)
{
    const QString name = "JVM · " + printable(jvm.name);
    if (!jvm.clock.isPlaced())
        return {name,
                {},
                "Not drawn, because its clock does not fit this trace. " + printable(jvm.clock.explanation),
                true};
    QStringList facts{jvm.collector, jvm.version};
    if (jvm.clock.method == ClockFit::Method::Manual)
        facts << "placed by hand";
    else if (jvm.clock.uncertainty)
        facts << "placed within ±" + formatDuration(*jvm.clock.uncertainty);
    facts.removeAll(QString());
    return {name, {}, printable(facts.join("  ·  "))};
}

QString threadsNote(const Row& row, const RowModel& model, const ViewState& view)
{
    QStringList conditions;
    if (!view.filter().trimmed().isEmpty())
        conditions << "match “" + printable(view.filter()) + "”";
    if (const std::optional<TimeRange>& range = view.activeRange())
        conditions << "were active in the " + formatDuration(range->length()) + " from " + view.timeText(range->begin);
    if (!conditions.isEmpty()) {
        const auto above = static_cast<std::int64_t>(model.matchesAbove());
        return (row.count + above == 0 ? "There are none that " : "Only those that ") + conditions.join(" and ") +
               (above == 0 ? QString() : "; " + formatCount(above) + " more at the top");
    }
    if (view.trace()->loadedUntil)
        return "By process; sorted once the trace is loaded";
    static const QStringList orders{"busiest first", "longest wait for a CPU first", "in order of pid"};
    return "By process, " + orders[valueOf(view.threadOrder())];
}

} // namespace

RowCaption captionOf(const Row& row, const RowModel& model, const ViewState& view)
{
    const Trace& trace = *view.trace();
    const RowId id = row.id;
    const auto onHost = [&](const QString& name) {
        return trace.hosts.size() > 1 ? printable(trace.hosts.value(id.index)) + " · " + name : name;
    };
    switch (id.kind) {
    case RowId::Kind::Cpu:
        return {printable(trace.cpuName(id.cpu()))};
    case RowId::Kind::Thread: {
        const Thread& thread = trace.thread(id.thread());
        return {thread.name.isEmpty() ? "(unnamed)" : printable(thread.name), QString::number(valueOf(thread.tid))};
    }
    case RowId::Kind::Pauses:
        return {"Pauses and safepoints"};
    case RowId::Kind::ConcurrentPhases:
        return {"Concurrent GC"};
    case RowId::Kind::Compilations:
        return {"Compilations"};
    case RowId::Kind::Heap:
        return {"Heap used", "peak " + formatBytes(model.heapPeak(id.jvm()))};
    case RowId::Kind::JvmThread:
        return {printable(trace.jvms[id.jvm()]->threads[id.jvmThread()].name)};
    case RowId::Kind::JvmHeading:
        return jvmCaption(*trace.jvms[id.jvm()]);
    case RowId::Kind::BookmarksHeading:
        return {"Bookmarks"};
    case RowId::Kind::PinnedHeading:
        return {"Pinned", formatCount(row.count)};
    case RowId::Kind::RaisedHeading: {
        const RaisedRows& raised = view.raisedRows();
        return {printable(raised.title),
                {},
                raised.range.overlaps(view.visibleRange()) ? printable(raised.finding) : QString()};
    }
    case RowId::Kind::CpusHeading:
        return {onHost("CPUs"), formatCount(row.count)};
    case RowId::Kind::ThreadsHeading:
        return {onHost("Threads"), formatCount(row.count), threadsNote(row, model, view)};
    case RowId::Kind::NeverRanHeading:
        return {trace.loadedUntil ? "Not run so far" : "Never ran", {}, counted(row.count, "thread")};
    case RowId::Kind::Process:
        break;
    }
    const ThreadGroups::Process& process = model.groups().processOf(static_cast<ThreadId>(id.index));
    const Thread& leader = trace.thread(process.leader);
    const bool isWhole = row.count == process.count && !trace.loadedUntil;
    return {printable(leader.name), "pid " + QString::number(valueOf(leader.pid)),
            counted(row.count, "thread") + (isWhole ? "  ·  " + formatDuration(process.onCpu) + " on a CPU" : "")};
}

} // namespace stallview
