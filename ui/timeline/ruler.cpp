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

} // namespace

Ticks rulerTicks(const Scene& scene)
{
    const auto ticksApart = [&](double pixels) {
        return ticksIn(scene.scale.range(), scene.scale.durationOf(pixels), scene.view.origin(), scene.view.timeMode());
    };
    const double digit = metrics().line * 0.48;
    const QString longest = formatTime(scene.scale.range().end, scene.view.origin(), scene.view.timeMode(),
                                       ticksApart(10 * digit).decimals);
    return ticksApart(digit * static_cast<double>(std::max<qsizetype>(longest.size(), 7) + 3));
}

void paintRuler(Canvas& canvas, const Scene& scene, const Ticks& ticks)
{
    const Theme& colors = scene.colors;
    const TimeScale& scale = scene.scale;
    const ViewState& view = scene.view;
    const QRectF area(0, scene.rulerTop, scene.width, metrics().ruler());
    canvas.fill(area, colors.base);
    canvas.fill({0, area.bottom() - 1, area.width(), 1}, colors.border);
    static const QStringList zones{"", "  ·  local time", "  ·  UTC"};
    canvas.text({12, area.top(), scale.left() - 20, area.height() - 2},
                formatDuration(scale.range().length()) + " in view" + zones[valueOf(view.timeMode())],
                {Face::Small, colors.mutedText});

    QRectF pill;
    if (const std::optional<TimeRange>& selected = view.selectedRange())
        pill = paintMeasure(canvas, scene, *selected, colors.accent);
    else if (const std::optional<TimeRange>& marked = view.markedRange())
        pill = paintMeasure(canvas, scene, *marked, colors.mutedText);

    const QColor tickColor = mixed(colors.base, colors.text, 0.3);
    const Duration minorStep = std::max(ticks.step / 5, 1ns);
    for (Time time = ticks.times.empty() ? scale.range().end : ticks.times.front() - ticks.step;
         time < scale.range().end; time += minorStep) {
        if (time > scale.range().begin)
            canvas.fill({scale.clampedX(time), area.bottom() - 4, canvas.hairline(), 3}, tickColor);
    }
    for (const Time time : ticks.times) {
        const QString text = formatTime(time, view.origin(), view.timeMode(), ticks.decimals);
        const double x = scale.clampedX(time);
        const QRectF box(x + 4, area.top(), canvas.textWidth(text, Face::Small), area.height() - 2);
        if (box.adjusted(-6, 0, 2, 0).intersects(pill))
            continue;
        canvas.fill({x, area.top() + 7, canvas.hairline(), area.height() - 8}, tickColor);
        if (box.right() <= scene.width)
            canvas.text(box, text, {Face::Small, colors.mutedText});
    }
}

} // namespace stallview::ui
