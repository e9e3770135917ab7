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

void spreadLabels(std::span<PixelStretch> labels, PixelStretch room)
{
    constexpr double gap = 2;
    constexpr double narrowest = narrowestLabelled + gap;
    const bool isCrowded = static_cast<double>(labels.size()) * narrowest > room.width();
    std::vector<PixelStretch*> shown;
    for (PixelStretch& label : labels) {
        if (isCrowded && !shown.empty() && label.left < shown.back()->left + narrowest)
            label.right = label.left;
        else
            shown.push_back(&label);
    }

    // What a short label leaves of its share goes to the longer ones.
    std::vector<PixelStretch*> shortestFirst = shown;
    std::ranges::stable_sort(shortestFirst, {}, &PixelStretch::width);
    double spare = room.width();
    auto waiting = static_cast<double>(shown.size());
    for (PixelStretch* label : shortestFirst) {
        label->right = label->left + std::min(label->width(), spare / waiting-- - gap);
        spare -= label->width() + gap;
    }

    const auto moveTo = [](PixelStretch& label, double left) { label = {left, left + label.width()}; };
    for (std::size_t i = 1; i < shown.size(); ++i)
        moveTo(*shown[i], std::max(shown[i]->left, shown[i - 1]->right + gap));
    double limit = room.right;
    for (std::size_t i = shown.size(); i-- > 0; limit = shown[i]->left - gap)
        moveTo(*shown[i], std::min(shown[i]->left, limit - shown[i]->width()));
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
