#pragma once

#include "ui/panels/stacks/flame_graph.h"
#include "ui/timeline/canvas.h"

namespace stallview::ui {

/// The stretch of the root's total that fills the width.
struct FlameZoom {
    double from = 0;
    double length = 1;

    static FlameZoom of(const analysis::CallTree::Node& node)
    {
        return {static_cast<double>(node.offset), std::max(1.0, static_cast<double>(node.total))};
    }
    bool operator==(const FlameZoom&) const = default;
};

/// All that one picture of a flame graph depends on. The root is at the top.
struct FlameScene {
    const FlameGraph& graph;
    const FlameSearch& search;
    const Theme& colors;
    FlameZoom zoom;
    QRectF area;
    /// The depth of the topmost row.
    std::size_t firstRow = 0;

    static int rowHeight() { return metrics().line + 3; }
    double xOf(double offset) const { return area.left() + (offset - zoom.from) / zoom.length * area.width(); }
    double offsetAt(double x) const { return zoom.from + (x - area.left()) / area.width() * zoom.length; }
    /// Cut to the area's width, and at least a pixel wide. Null if it is out of sight.
    QRectF barOf(analysis::CallTree::Index index) const;
    std::optional<analysis::CallTree::Index> nodeAt(QPointF point) const;
};

/// It costs a search for each pixel at most, however many nodes there are.
void paintFlames(Canvas& canvas, const FlameScene& scene);

} // namespace stallview::ui
