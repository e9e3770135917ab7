#include "ui/timeline/ruler.h"

#include "core/model/text.h"

namespace stallview::ui {
namespace {

/// Labels a measured range with its length, and returns the label's place.
QRectF paintMeasure(Canvas& canvas, const Scene& scene, TimeRange range, const QColor& color)
{
    const TimeScale& scale = scene.scale;
    if (!range.overlaps(scale.range()))
        return {};
    const double left = scale.clampedX(range.begin);
    const double right = scale.clampedX(range.end);
    canvas.fill({left, scene.rowsTop() - 3.0, std::max(1.0, right - left), 3}, color);
    const QString text = formatDuration(range.length());
    const double width = canvas.textWidth(text, Face::SmallBold) + 12;
    const double x = std::max(scale.left(), std::min((left + right - width) / 2, scale.right() - width));
    const QRectF pill(std::round(x), scene.rulerTop + 4, width, metrics().line + 1);
    canvas.fillRounded(pill, color);
    canvas.text(pill, text, {Face::SmallBold, textColorOn(color)}, Qt::AlignHCenter);
    return pill;
}

QString rulerCaption(const ViewState& view, TimeRange range)
{
    if (view.timeMode() == TimeMode::Relative)
        return formatDuration(range.length()) + " in view";
    return formatDuration(range.length()) + "  ·  " +
           formatDate(range.begin, zoneOf(view.timeMode()), dayClockOf(*view.trace()), "d MMM yyyy");
}

} // namespace

Ticks rulerTicks(const Scene& scene)
{
    const double digit = metrics().line * 0.48;
    return ticksFitting(scene.scale.range(), scene.scale.durationOf(10 * digit), scene.view.origin(),
                        scene.view.timeMode());
}

void paintRuler(Canvas& canvas, const Scene& scene, const Ticks& ticks)
{
    const Theme& colors = scene.colors;
    const TimeScale& scale = scene.scale;
    const ViewState& view = scene.view;
    const QRectF area(0, scene.rulerTop, scene.width, metrics().ruler());
    canvas.fill(area, colors.base);
    canvas.fill({0, area.bottom() - 1, area.width(), 1}, colors.border);
    canvas.text({12, area.top(), scale.left() - 20, area.height() - 2}, rulerCaption(view, scale.range()),
                {Face::Small, colors.mutedText});

    QRectF pill;
    if (const std::optional<TimeRange>& selected = view.selectedRange())
        pill = paintMeasure(canvas, scene, *selected, colors.accent);
    else if (const std::optional<TimeRange>& marked = view.markedRange())
        pill = paintMeasure(canvas, scene, *marked, colors.mutedText);

    const QColor tickColor = mixed(colors.base, colors.text, 0.3);
    for (const Time time : ticksIn(scale.range(), ticks.minorStep, ticks.origin, ticks.mode).times) {
        if (time > scale.range().begin && time < scale.range().end)
            canvas.fill({scale.clampedX(time), area.bottom() - 4, canvas.hairline(), 3}, tickColor);
    }
    for (const Time time : ticks.times) {
        const QString text = ticks.label(time);
        const bool isDate = ticks.beginsDay(time);
        const Face face = isDate ? Face::SmallBold : Face::Small;
        const double x = scale.clampedX(time);
        const QRectF box(x + 4, area.top(), canvas.textWidth(text, face), area.height() - 2);
        if (box.adjusted(-6, 0, 2, 0).intersects(pill))
            continue;
        canvas.fill({x, area.top() + 7, canvas.hairline(), area.height() - 8}, tickColor);
        if (box.right() <= scene.width)
            canvas.text(box, text, {face, isDate ? colors.text : colors.mutedText});
    }
}

} // namespace stallview::ui
