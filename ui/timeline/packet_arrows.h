#pragma once

#include "ui/timeline/scene.h"

#include <functional>

namespace stallview::ui {

/// Where an arrow meets a row. One that is out of sight is met at the edge that it is beyond.
struct ArrowEnd {
    double y = 0;
    /// Of the row's bar, as far as that is in sight.
    double height = 0;

    bool isInSight() const { return height > 0; }
};

/// Whether no heading lies between the two heights. The sections are what lies between the headings.
bool areInOneSection(std::span<const QRectF> sections, double oneY, double otherY);

/// Gives nothing for a row that is folded away or filtered out.
using ArrowEndOfRow = std::function<std::optional<ArrowEnd>(RowId)>;

/// Draws the packets between hosts, from the thread that sent each to the one that it woke, or else between their
/// CPUs. One that would cross a heading or leave the view is drawn only within its own rows, unless it is the selected
/// thread's and both are in sight. It draws none where they are too many to tell apart, and its cost goes with the
/// width.
void paintPacketArrows(Canvas& canvas, const Scene& scene, std::span<const QRectF> sections,
                       const ArrowEndOfRow& endOf);

} // namespace stallview::ui
