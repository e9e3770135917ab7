#include "core/model/text.h"
#include "core/report/clock_tables.h"
#include "ui/timeline/row_shape.h"

namespace stallview {
namespace {

QString threadsNote(const Row& row, const RowModel& model)
{
    const ViewState& view = model.view();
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

RowCaption processCaption(const Row& row, const RowModel& model)
{
    const ThreadGroups::Process& process = model.groups().processOf(static_cast<ThreadId>(row.id.index));
    const Thread& leader = model.trace().thread(process.leader);
    const bool isWhole = row.count == process.count && !model.trace().loadedUntil && leader.hasStates();
    // Without its first thread, a process has no name but its group's.
    if (const Membership* membership = model.membership(process.leader); membership && leader.tid != leader.pid)
        return {
            printable(model.trace().laneGroups[indexOf(membership->group)].title), {}, counted(row.count, "thread")};
    return {printable(leader.name), "pid " + QString::number(valueOf(leader.pid)),
            counted(row.count, "thread") + (isWhole ? "  ·  " + formatDuration(process.onCpu) + " on a CPU" : "")};
}

/// The title of some rows, which folds them.
class HeadingRow final : public RowShape {
public:
    RowSize size(const Trace&, const Row& row) const override
    {
        return plainRowSize(row.indent == 0 ? metrics().heading() - metrics().row() : 0);
    }

    RowCaption caption(const RowModel& model, const Row& row) const override
    {
        const Trace& trace = model.trace();
        const auto onHost = [&](const QString& name) {
            return trace.hosts.size() > 1 ? printable(trace.hosts.value(row.id.index)) + " · " + name : name;
        };
        switch (row.id.heading) {
        case Heading::Bookmarks:
            return {"Bookmarks"};
        case Heading::Pinned:
            return {"Pinned", formatCount(row.count)};
        case Heading::Raised: {
            const RaisedRows& raised = model.view().raisedRows();
            return {printable(raised.title),
                    {},
                    raised.range.overlaps(model.view().visibleRange()) ? printable(raised.finding) : QString()};
        }
        case Heading::Group: {
            const LaneGroup& group = trace.laneGroups[row.id.index];
            return {printable(group.title), {}, printable(group.note), group.warns};
        }
        case Heading::Cpus:
            if (const auto host = static_cast<HostId>(row.id.index); host != HostId{})
                return {onHost("CPUs"), formatCount(row.count), "Clock: " + hostClockText(trace, host),
                        isClockInDoubt(trace, host)};
            return {onHost("CPUs"), formatCount(row.count)};
        case Heading::Threads:
            return {onHost("Threads"), formatCount(row.count), threadsNote(row, model)};
        case Heading::NeverRan:
            return {trace.loadedUntil ? "Not run so far" : "Not seen running", {}, counted(row.count, "thread")};
        case Heading::Process:
            break;
        }
        return processCaption(row, model);
    }

    /// Its name may run on into the place of bars, so it draws that too.
    void paint(Canvas& canvas, const RowPainter& painter, const Row& row, const QRectF& bar) const override
    {
        const Scene& scene = painter.scene();
        const Theme& colors = scene.colors;
        const QRectF area(0, bar.top() - row.barTop, scene.width, row.height);
        if (row.indent == 0 && row.top > 0)
            canvas.fill({0, area.top(), area.width(), canvas.hairline()}, colors.border);
        const RowCaption words = caption(scene.model, row);
        QRectF names(QPointF(row.nameLeft(), area.top()), QPointF(bar.left() - 10, area.bottom()));
        if (words.aside.isEmpty())
            names.setRight(area.right() - 8);
        else
            names.setRight(names.right() -
                           canvas.text(names, words.aside, {Face::Small, colors.mutedText}, Qt::AlignRight) - 6);
        const double nameEnd = names.left() + canvas.text(names, words.name, {Face::Bold, colors.text});
        const double noteLeft = std::max(bar.left() + 4, nameEnd + 12);
        canvas.text(QRectF(QPointF(noteLeft, area.top()), area.bottomRight() - QPointF(8, 0)), words.note,
                    {Face::Small, words.warns ? colors.warning : colors.mutedText});
    }

    void describe(Facts& facts, const RowModel& model, const Row& row) const override
    {
        if (row.id.is(Heading::Group))
            facts.add("Note", model.trace().laneGroups[row.id.index].explanation);
        if (row.id.is(Heading::Cpus) && model.trace().hosts.size() > 1)
            facts.add("Clock", hostClockExplanation(model.trace(), static_cast<HostId>(row.id.index)));
    }
};

} // namespace

const RowShape& headingRowShape()
{
    static const HeadingRow shape;
    return shape;
}

} // namespace stallview
