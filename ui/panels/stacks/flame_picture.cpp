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
    return std::max(rowsInZoom(graph, zoom), rowLimit) - rowLimit;
}

QRect FlamePicture::area() const
{
    const auto rows = static_cast<int>(std::min(rowsInZoom(graph, zoom), rowLimit));
    return {flameMargin, 4 * metrics().line, width - 2 * flameMargin, rows * FlameScene::rowHeight()};
}

QSize FlamePicture::size() const
{
    return {width, area().top() + area().height() + flameMargin + (rowsLeftOut() > 0 ? metrics().line : 0)};
}

void FlamePicture::paint(QPaintDevice& device) const
{
    const int line = metrics().line;
    const QRect flames = area();
    QStringList facts = scope;
    if (graph.isDifference())
        facts << flameDifferenceKey;
    else
        facts.prepend(report::stackValueText(graph.measure.unit, graph.tree->total()));
    if (!search.text.isEmpty())
        facts << '"' + search.text + "\" matches " + formatShare(report::shareOfTree(*graph.tree, search.value).value);
    facts.removeAll(QString());

    TextCache texts;
    Canvas canvas(device, texts);
    canvas.fill(QRectF({}, size()), colors.base);
    canvas.text(QRectF(flames.left(), 6, flames.width(), 2 * line),
                (graph.isDifference() ? "Before and after" : printable(graph.trace->title)) + ": " +
                    report::stackKindText(graph.measure.kind).title,
                {Face::Title, colors.text});
    canvas.text(QRectF(flames.left(), 2 * line + 4, flames.width(), line + 2), printable(facts.join("  ·  ")),
                {Face::Plain, colors.mutedText});
    paintFlames(canvas, {graph, search, colors, zoom, flames});
    if (rowsLeftOut() > 0)
        canvas.text(QRectF(flames.left(), flames.bottom() + 4, flames.width(), line),
                    "and " + counted(rowsLeftOut(), "deeper level"), {Face::Small, colors.mutedText});
}

std::optional<Error> FlamePicture::save(const QString& path, double scale) const
{
    return savePicture(path, size(), scale, [this](QPaintDevice& device) { paint(device); });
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
