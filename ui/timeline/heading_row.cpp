#include "core/model/text.h"
#include "core/report/clock_tables.h"
#include "ui/timeline/fold_pixels.h"
#include "ui/timeline/row_shape.h"
#include "ui/widgets.h"

namespace stallview::ui {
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

/// Of a process, or of all those of a name.
RowCaption processCaption(const Row& row, const RowModel& model)
{
    const Trace& trace = model.trace();
    const ThreadGroups& groups = model.groups();
    const auto first = static_cast<ThreadId>(row.id.index);
    const ThreadGroups::Process& process = groups.processOf(first);
    const ThreadGroups::Family& family = groups.familyOf(first);
    const Thread& leader = trace.thread(process.leader);
    const bool isFamily = row.id.is(Heading::Name);
    const bool isWhole = row.count == (isFamily ? family.threads : process.count) && !trace.loadedUntil;
    const Duration onCpu = isWhole ? (isFamily ? family.onCpu : process.onCpu) : 0ns;
    const QString share = onCpu > 0ns ? formatShare(toSeconds(onCpu) / toSeconds(groups.onCpu(leader.host))) : "";
    const QString threads = counted(row.count, "thread");

    QStringList notes{threads};
    if (isFamily && isWhole)
        notes.front() += " in " + formatCount(family.count) + " processes";
    if (onCpu > 0ns)
        notes << formatDuration(onCpu) + " on a CPU" << share + " of all CPU time";
    if (!isFamily && leader.tid == leader.pid && leader.namespaceTid != Tid::Unknown)
        notes << "pid " + QString::number(valueOf(leader.namespaceTid)) + " in its container";
    QStringList asides;
    if (isFamily && row.isFoldedHeading)
        asides << threads;
    const QString& name = groups.processName(trace, first);
    // A JVM's name has its pid in it.
    if (!isFamily && leader.pid != Tid::Unknown && name == leader.name)
        asides << "pid " + QString::number(valueOf(leader.pid));
    if (row.isFoldedHeading && onCpu > 0ns)
        asides << share;
    return {printable(name), asides.join(" · "), notes.join("  ·  ")};
}

bool isHeatStrip(const Row& row)
{
    return row.isFoldedHeading && row.id.is(Heading::Cpus);
}

std::vector<HeatLine> heatLinesOfRow(const Trace& trace, const Row& row)
{
    return row.isFoldedHeading && row.id.is(Heading::Group) ? heatLinesOf(trace, trace.laneGroups[row.id.index])
                                                            : std::vector<HeatLine>();
}

QString heatLineTitles(const std::vector<HeatLine>& lines)
{
    QStringList titles;
    for (const HeatLine& line : lines) {
        const QString more = line.lanes.size() > 1 ? " and " + formatCount(std::ssize(line.lanes) - 1) + " more" : "";
        titles << (line.category == Category::General ? printable(line.lanes.front()->info.title) + more
                                                      : categoryTitle(line.category));
    }
    return titles.join("; ");
}

/// On two lines if one is too short, since the culprit comes last.
void paintSentence(Canvas& canvas, const QRectF& box, const QString& sentence, const TextStyle& style)
{
    qsizetype cut = sentence.size();
    while (cut > 0 && canvas.textWidth(sentence.left(cut), style.face) > box.width())
        cut = sentence.lastIndexOf(' ', cut - 1);
    if (cut <= 0 || cut == sentence.size()) {
        canvas.text(box, sentence, style);
        return;
    }
    const QRectF upper(box.left(), box.center().y() - metrics().line, box.width(), metrics().line);
    canvas.text(upper, sentence.left(cut), style);
    canvas.text(upper.translated(0, metrics().line), sentence.mid(cut + 1), style);
}

/// The title of some rows, which folds them.
class HeadingRow final : public RowShape {
public:
    RowSize size(const Trace& trace, const Row& row) const override
    {
        if (isHeatStrip(row)) {
            const int perCpu = std::clamp(3 * metrics().line / static_cast<int>(row.count), 1, 4);
            const int strip = std::clamp(perCpu * static_cast<int>(row.count), metrics().bar(), 64);
            // What is said of the host's clock stands above it.
            const int top = trace.hosts.size() > 1 ? metrics().heading() : 3;
            return {top + strip + 3, top, strip};
        }
        if (row.id.is(Heading::Raised))
            return plainRowSize(2 * metrics().line + 4 - metrics().row());
        return plainRowSize(row.indent == 0 ? metrics().heading() - metrics().row() : 0);
    }

    RowCaption caption(const RowModel& model, const Row& row) const override
    {
        const Trace& trace = model.trace();
        const auto onHost = [&](const QString& name, std::uint32_t host) {
            return trace.hosts.size() > 1 ? printable(trace.hosts.value(host)) + " · " + name : name;
        };
        switch (row.id.heading) {
        case Heading::Bookmarks:
            return {"Bookmarks"};
        case Heading::Pinned:
            return {"Pinned", formatCount(row.count)};
        case Heading::Raised:
            return {printable(model.view().raisedRows().title), {}, printable(model.view().sentenceInView())};
        case Heading::Group: {
            const LaneGroup& group = trace.laneGroups[row.id.index];
            return {group.host ? onHost(printable(group.title), valueOf(*group.host)) : printable(group.title),
                    {},
                    printable(group.note),
                    group.warns};
        }
        case Heading::Cpus:
            if (const auto host = static_cast<HostId>(row.id.index); host != HostId{})
                return {onHost("CPUs", row.id.index), formatCount(row.count),
                        "Clock: " + report::hostClockText(trace, host), report::isClockInDoubt(trace, host)};
            return {onHost("CPUs", row.id.index), formatCount(row.count)};
        case Heading::Threads:
            return {onHost("Threads", row.id.index), formatCount(row.count), threadsNote(row, model)};
        case Heading::NeverRan:
            return {trace.loadedUntil ? "Not run so far" : "Not seen running", {}, counted(row.count, "thread")};
        case Heading::Process:
        case Heading::Name:
            break;
        }
        return processCaption(row, model);
    }

    /// Its name may run on into the place of bars, so it draws that too.
    void paint(Canvas& canvas, const RowPainter& painter, const Row& row, const QRectF& bar) const override
    {
        const Scene& scene = painter.scene();
        const Theme& colors = scene.colors;
        const bool hasLineOfItsOwn = row.barTop >= metrics().line;
        const QRectF area(0, bar.top() - row.barTop, scene.width, hasLineOfItsOwn ? row.barTop : row.height);
        if (row.indent == 0 && row.top > 0)
            canvas.fill({0, area.top(), area.width(), canvas.hairline()}, colors.border);
        const RowCaption words = caption(scene.model, row);
        QRectF names(QPointF(row.nameLeft(), area.top()), QPointF(bar.left() - 10, area.bottom()));
        const bool hasHeatLines = !heatLinesOfRow(scene.trace(), row).empty();
        const bool hasSummary = isHeatStrip(row) || hasHeatLines || row.foldedThreads > 0;
        if (isHeatStrip(row))
            paintFoldedCpus(canvas, painter, static_cast<HostId>(row.id.index), bar);
        else if (hasHeatLines)
            paintFoldedGroup(canvas, painter, scene.trace().laneGroups[row.id.index],
                             QRectF(bar.left(), area.top() + 3, bar.width(), area.height() - 4));
        else if (hasSummary)
            paintFoldedThreads(canvas, painter, row, bar);
        else if (row.isFoldedHeading && row.id.is(Heading::Group))
            paintOverviewLanes(canvas, painter, scene.trace().laneGroups[row.id.index],
                               QRectF(QPointF(bar.left(), area.bottom() - 5), area.bottomRight()));
        if (words.aside.isEmpty() && !hasSummary)
            names.setRight(area.right() - 8);
        else
            names.setRight(names.right() -
                           canvas.text(names, words.aside, {Face::Small, colors.mutedText}, Qt::AlignRight) - 6);
        const double nameEnd = names.left() + canvas.text(names, words.name, {Face::Bold, colors.text});
        if (hasSummary && !hasLineOfItsOwn)
            return;
        const double noteLeft = std::max(bar.left() + 4, nameEnd + 12);
        const QRectF note(QPointF(noteLeft, area.top()), area.bottomRight() - QPointF(8, 0));
        if (!row.id.is(Heading::Raised))
            canvas.text(note, words.note, {Face::Small, words.warns ? colors.warning : colors.mutedText});
        else if (!scene.isPicture)
            paintSentence(canvas, note, withUnitsAttached(words.note), {Face::Small, colors.text});
    }

    void describe(Facts& facts, const RowModel& model, const Row& row) const override
    {
        if (row.id.is(Heading::Group))
            facts.add("Note", model.trace().laneGroups[row.id.index].explanation);
        facts.add("From the top", heatLineTitles(heatLinesOfRow(model.trace(), row)));
        if (row.id.is(Heading::Cpus) && model.trace().hosts.size() > 1)
            facts.add("Clock", report::hostClockExplanation(model.trace(), static_cast<HostId>(row.id.index)));
        else if (row.foldedThreads > 0)
            facts.add("Holds", caption(model, row).note);
    }
};

} // namespace

const RowShape& headingRowShape()
{
    static const HeadingRow shape;
    return shape;
}

} // namespace stallview::ui
