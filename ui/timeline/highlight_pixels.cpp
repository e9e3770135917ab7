#include "ui/timeline/highlight_pixels.h"

namespace stallview::ui {

std::vector<PixelStretch> highlightStretches(std::span<const TimeRange> ranges, const TimeScale& scale)
{
    constexpr double narrowest = 2;
    const auto firstPast = [&](Time time) {
        return std::ranges::partition_point(ranges, [time](TimeRange range) { return range.end <= time; });
    };
    std::vector<PixelStretch> stretches;
    auto range = firstPast(scale.range().begin);
    while (range != ranges.end() && range->begin < scale.range().end) {
        const double left = std::min(scale.clampedX(range->begin), scale.right() - narrowest);
        const double right = std::max(scale.clampedX(range->end), left + narrowest);
        if (!stretches.empty() && left <= stretches.back().right)
            stretches.back().right = std::max(stretches.back().right, right);
        else
            stretches.push_back({left, right});
        range = std::max(range + 1, firstPast(scale.timeAt(right)));
    }
    return stretches;
}

QColor highlightColor(const Theme& colors)
{
    return colors.isDark ? QColor(0xf5e663) : QColor(0x0b7285);
}

} // namespace stallview::ui
