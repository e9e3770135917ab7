#pragma once

#include "ui/timeline/facts.h"
#include "ui/timeline/row_painter.h"

namespace stallview::ui {

/// The words of a row, safe to show.
struct RowCaption {
    QString name;
    /// At the right of the name, such as a tid.
    QString aside;
    /// For a heading: what stands in the place of bars.
    QString note;
    /// Whether the note tells of a problem.
    bool warns = false;
    /// A thread's role, before the aside.
    QString tag;
    Category tagCategory = Category::General;
    /// For a lane under a thread, which the thread's own name should outweigh.
    bool isMinor = false;
};

/// How one shape of row looks and answers. Each has a file, NAME_row.cpp. Several threads may use it at once.
class RowShape {
public:
    virtual ~RowShape() = default;

    virtual RowSize size(const Trace& trace, const Row& row) const = 0;
    virtual RowCaption caption(const RowModel& model, const Row& row) const = 0;
    /// Draws what lies right of the name, over the row's ground. It costs per pixel, however many events there are.
    virtual void paint(Canvas& canvas, const RowPainter& painter, const Row& row, const QRectF& bar) const = 0;

    /// The time that the user means by pointing at `time`, where a pixel is `pixel` long.
    virtual Time pointedTime(const Trace&, RowId, Time time, Duration /*pixel*/) const { return time; }
    /// Facts about the whole row.
    virtual void describe(Facts&, const RowModel&, const Row&) const {}
    /// What the trace says about the row at the time. The first fact names the row.
    virtual void describeAt(Facts&, RowId, Time) const {}
    /// What else lies in the pixel that covers the range.
    virtual void describePixel(Facts&, RowId, TimeRange) const {}
};

const RowShape& cpuRowShape();
const RowShape& threadRowShape();
const RowShape& spanRowShape();
const RowShape& counterRowShape();
const RowShape& headingRowShape();

const RowShape& shapeOf(RowId row);
RowCaption captionOf(const Row& row, const RowModel& model);

/// A line of text high, with more room underneath if wanted.
RowSize plainRowSize(int more = 0);

} // namespace stallview::ui
