#include "ui/panels/stacks/flame_picture.h"

#include "core/model/text.h"
#include "core/report/stack_tables.h"
#include "ui/save_file.h"

namespace stallview::ui {
namespace {

constexpr int flameMargin = 12;

std::size_t rowsInZoom(const FlameGraph& graph, FlameZoom zoom)
{
    const auto reachesIn = [&](std::span<const FlameBar> row) {
        row = barsPast(row, zoom.from);
        return !row.empty() && static_cast<double>(graph.node(row.front().node).offset) < zoom.from + zoom.length;
    };
    return static_cast<std::size_t>(std::ranges::partition_point(graph.rows, reachesIn) - graph.rows.begin());
}

} // namespace

std::size_t FlamePicture::rowsLeftOut() const
{
    return std::max(rowsInZoom(graph, zoom), mostRows) - mostRows;
}

std::optional<Error> FlamePicture::save(const QString& path, double scale) const
{
    const int line = metrics().line;
    const auto rows = static_cast<int>(std::min(rowsInZoom(graph, zoom), mostRows));
    const QRect area(flameMargin, 4 * line, width - 2 * flameMargin, rows * FlameScene::rowHeight());
    const QSize size(width, area.top() + area.height() + flameMargin + (rowsLeftOut() > 0 ? line : 0));
    QStringList facts = scope;
    facts.prepend(report::stackValueText(graph.measure.unit, graph.tree->total()));
    if (!search.text.isEmpty())
        facts << '"' + search.text + "\" matches " + formatShare(report::shareOfTree(*graph.tree, search.value).value);
    facts.removeAll(QString());

    return savePicture(path, size, scale, [&](QPaintDevice& device) {
        TextCache texts;
        Canvas canvas(device, texts);
        canvas.fill(QRectF({}, size), colors.base);
        canvas.text(QRectF(area.left(), 6, area.width(), 2 * line),
                    printable(graph.trace->title) + ": " + report::stackKindText(graph.measure.kind).title,
                    {Face::Title, colors.text});
        canvas.text(QRectF(area.left(), 2 * line + 4, area.width(), line + 2), printable(facts.join("  ·  ")),
                    {Face::Plain, colors.mutedText});
        paintFlames(canvas, {graph, search, colors, zoom, area});
        if (rowsLeftOut() > 0)
            canvas.text(QRectF(area.left(), area.bottom() + 4, area.width(), line),
                        "and " + counted(rowsLeftOut(), "deeper level"), {Face::Small, colors.mutedText});
    });
}

QStringList stackScope(const Trace& trace, const analysis::StackQuery& query, const QString& filter)
{
    const TimeRange range = query.range;
    QStringList scope{range.begin <= trace.extent.begin && range.end >= trace.extent.end
                          ? "whole trace"
                          : formatDuration(range.length()) + " from " +
                                formatDuration(range.begin - trace.extent.begin)};
    if (!query.filter.isEmpty())
        scope << "threads \"" + filter + '"';
    if (query.tid)
        scope << "tid " + QString::number(valueOf(*query.tid));
    return scope;
}

} // namespace stallview::ui
