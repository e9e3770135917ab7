#pragma once

#include "core/model/time.h"
#include "ui/timeline/ticks.h"

#include <vector>

namespace stallview::ui {

/// Neighbouring stretches of time, each some whole pixel columns wide. Both vectors hold the edges.
struct Buckets {
    std::vector<Time> times;
    std::vector<int> columns;

    std::size_t size() const { return times.size() - 1; }
    TimeRange range(std::size_t i) const { return {times[i], times[i + 1]}; }
};

/// Maps a range of time onto columns of device pixels.
///
/// The columns lie on a grid that is fixed in trace time for each zoom, so that panning moves the picture by whole
/// pixels and does not change it. The range's begin may therefore be up to half a column off the left edge.
class TimeScale {
public:
    /// `left` and `right` are in logical pixels, as is every x.
    TimeScale(TimeRange range, Time origin, double left, double right, double pixelRatio);

    TimeRange range() const { return m_range; }
    double pixelRatio() const { return m_pixelRatio; }
    int firstPixel() const { return m_firstPixel; }
    int columns() const { return m_columns; }
    double left() const { return xOfColumn(0); }
    double right() const { return xOfColumn(m_columns); }

    double xOfColumn(double column) const { return (m_firstPixel + column) / m_pixelRatio; }
    double xOf(Time time) const;
    /// On a pixel's edge, and within left() and right().
    double clampedX(Time time) const;
    Time timeAt(double x) const;
    /// The time that a width stands for, at least 1 ns.
    Duration durationOf(double width) const;

    /// A bucket is empty when it is narrower than a nanosecond; the first never is.
    Buckets buckets(int columnsEach = 1) const;

private:
    TimeRange m_range;
    Time m_origin;
    double m_pixelRatio;
    int m_firstPixel;
    int m_columns;
    long double m_nsPerColumn;
    std::int64_t m_firstOnGrid;
};

/// The range with its length times the factor, and with the anchor at the same place in it.
TimeRange zoomed(TimeRange range, Time anchor, double factor);

} // namespace stallview::ui
