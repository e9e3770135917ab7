#pragma once

#include "ui/timeline/frame.h"

namespace stallview {

/// Draws single rows of a frame: name, bars and labels. Several threads may use it at once.
class RowPainter {
public:
    RowPainter(const Frame& frame, const Ticks& ticks);

    void paint(Canvas& canvas, const Row& row, int top) const;
    /// The room under the last row.
    void paintBlank(Canvas& canvas, int top, int bottom) const;

private:
    void paintHeading(Canvas& canvas, const Row& row, const QRectF& area) const;
    void paintName(Canvas& canvas, const Row& row, const QRectF& area) const;
    void paintCpu(Canvas& canvas, CpuId id, const QRectF& bar, double queueBottom) const;
    void paintThread(Canvas& canvas, ThreadId id, const QRectF& bar) const;
    void paintJvmLane(Canvas& canvas, RowId id, const QRectF& bar) const;
    void paintWork(Canvas& canvas, const Jvm& jvm, const JvmThread& thread, const QRectF& bar) const;
    void paintUserMarks(Canvas& canvas, ThreadId id, const QRectF& bar) const;
    /// A row with more items than pixels shows no more with finer buckets, but takes longer.
    const Buckets& bucketsFor(std::size_t items) const;
    QColor groundOf(RowId row, const QColor& usual) const;

    const Frame& m_frame;
    Buckets m_devicePixels;
    Buckets m_logicalPixels;
    Buckets m_samples;
    Buckets m_sparseSamples;
    std::vector<Tint> m_grid;
    /// By JVM: its stops, which are shaded across its threads.
    std::vector<std::vector<Tint>> m_stops;
};

} // namespace stallview
