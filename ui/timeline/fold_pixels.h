#pragma once

#include "core/analysis/thread_load.h"
#include "ui/timeline/row_painter.h"

// What a folded heading draws in place of its rows.

namespace stallview::ui {

/// Stacked by state. `full` threads at once fill the bar; spans are on the scale of their own peak.
PixelRuns threadLoadRuns(std::span<const analysis::ThreadLoad> loads, const Buckets& buckets, float full,
                         const Theme& colors);

/// A line of a heat strip: the stronger the colour, the busier the busiest of the CPUs.
PixelRuns heatRuns(std::span<const Cpu* const> cpus, const Buckets& buckets, const Theme& colors);

/// A line of a folded group's heat strip: the lanes of one category, of the kind that tells best how busy they are.
struct HeatLine {
    Category category = Category::General;
    std::vector<const Lane*> lanes;
};

/// None for a group with lanes in the overview, which it shows instead.
std::vector<HeatLine> heatLinesOf(const Trace& trace, const LaneGroup& group);
/// For each bucket, the line's lanes together, from 0 to 1 for the busiest bucket.
std::vector<float> heatOf(const HeatLine& line, const Buckets& buckets);

void paintFoldedThreads(Canvas& canvas, const RowPainter& painter, const Row& row, const QRectF& bar);
void paintFoldedCpus(Canvas& canvas, const RowPainter& painter, HostId host, const QRectF& bar);
/// Those of the group's spans that the overview shows, such as a JVM's stops.
void paintOverviewLanes(Canvas& canvas, const RowPainter& painter, const LaneGroup& group, const QRectF& bar);
void paintFoldedGroup(Canvas& canvas, const RowPainter& painter, const LaneGroup& group, const QRectF& bar);

} // namespace stallview::ui
