#pragma once

#include "ui/timeline/scene.h"

#include <functional>

namespace stallview::ui {

/// Where an arrow meets a row. One that is out of sight is met at the edge that it is beyond.
struct ArrowEnd {
    double y = 0;
    bool isInSight = false;
};

/// Gives nothing for a row that is folded away or filtered out.
using ArrowEndOfRow = std::function<std::optional<ArrowEnd>(RowId)>;

/// Draws the packets between hosts, from the thread that sent each to the one that it woke, or else between their
/// CPUs, and only faintly between the areas. It draws none where they are too many to tell apart, and its cost goes
/// with the width.
void paintPacketArrows(Canvas& canvas, const Scene& scene, std::span<const QRectF> areas, const ArrowEndOfRow& endOf);

} // namespace stallview::ui
