#pragma once

#include "ui/timeline/highlight_pixels.h"
#include "ui/timeline/scene.h"

// The words on bars that are wide enough.

namespace stallview::ui {

inline constexpr double narrowestLabelled = 38;

/// Calls `visit(item)` for each item of `find(time)` in the range that is at least `width` wide on the scale.
/// It probes every few pixels, and never walks the events.
template <class Find, class Visit>
void forEachWide(const TimeScale& scale, TimeRange range, double width, Find find, Visit visit)
{
    const Duration stride = scale.durationOf(width);
    for (Time probe = range.begin + stride - 1ns; probe < range.end;) {
        const auto item = find(probe);
        const bool isWide = item && item->range.clippedTo(range).length() >= stride;
        if (isWide)
            visit(*item);
        probe = isWide ? item->range.end + stride - 1ns : probe + stride;
    }
}

/// Writes on the range's part of the bar, if there is room for more than a letter or two.
void writeOn(Canvas& canvas, const TimeScale& scale, TimeRange range, const QRectF& bar, const QString& text,
             const QColor& color);
/// Moves labels, which come from left to right, apart and into the room, and cuts the longest if they must. Where even
/// that is not enough, some get no width.
void spreadLabels(std::span<PixelStretch> labels, PixelStretch room);

/// A fine line between two neighbours.
void partAt(Canvas& canvas, const Scene& scene, Time time, const QRectF& bar);

/// The colour of words on a full-height bar.
QColor barTextColor(const Theme& colors);

} // namespace stallview::ui
