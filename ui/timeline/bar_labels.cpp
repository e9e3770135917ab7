#include "ui/timeline/bar_labels.h"

#include "core/model/text.h"

namespace stallview::ui {

void writeOn(Canvas& canvas, const TimeScale& scale, TimeRange range, const QRectF& bar, const QString& text,
             const QColor& color)
{
    constexpr double labelInset = 4;
    const double left = scale.clampedX(range.begin) + labelInset;
    const double room = scale.clampedX(range.end) - labelInset / 2 - left;
    // Two letters and an ellipsis say nothing.
    if (room >= narrowestLabelled + labelInset ||
        (room > narrowestLabelled / 2 && canvas.textWidth(printable(text), Face::Small) <= room))
        canvas.text({left, bar.top(), room, bar.height()}, printable(text), {Face::Small, color});
}

void partAt(Canvas& canvas, const Scene& scene, Time time, const QRectF& bar)
{
    if (scene.scale.range().contains(time))
        canvas.fill({scene.scale.clampedX(time), bar.top(), canvas.hairline(), bar.height()}, scene.colors.base);
}

QColor barTextColor(const Theme& colors)
{
    return colors.isDark ? QColor(0x0c, 0x0f, 0x14) : QColor(Qt::white);
}

} // namespace stallview::ui
