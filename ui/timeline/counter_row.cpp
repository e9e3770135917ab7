#include "core/model/text.h"
#include "core/report/field_cells.h"
#include "ui/timeline/lane_pixels.h"
#include "ui/timeline/row_shape.h"

namespace stallview {
namespace {

/// A counter's least and most in each pixel.
class CounterRow final : public RowShape {
public:
    RowSize size(const Trace& trace, const Row& row) const override
    {
        // With no CPUs to show, what the overview shows is the main thing.
        const bool isMain = !trace.hasKernelTrace() && trace.lane(row.id.lane()).info.isInOverview;
        const int height = metrics().row() * (isMain ? 6 : 3) / 2;
        return {height, 2, height - 4};
    }

    RowCaption caption(const RowModel& model, const Row& row) const override
    {
        const Lane& lane = model.trace().lane(row.id.lane());
        const CounterTotals all = lane.counter()->allTotals();
        return {.name = printable(lane.info.title),
                .aside = all.hasValue() ? "peak " + cellText(cellOf(all.most, lane.counter()->style.unit), {}) : "",
                .isMinor = isThread(lane.info.thread)};
    }

    void paint(Canvas& canvas, const RowPainter& painter, const Row& row, const QRectF& bar) const override
    {
        const Scene& scene = painter.scene();
        const CounterLane& lane = *scene.trace().lane(row.id.lane()).counter();
        canvas.runs(
            counterRuns(lane, painter.buckets(Grain::Logical), scene.colors, static_cast<float>(1.2 / bar.height())),
            scene.scale, bar.top(), bar.bottom());
    }

    void describeAt(Facts& facts, RowId row, Time time) const override
    {
        const Lane& lane = facts.trace().lane(row.lane());
        const CounterLane& counter = *lane.counter();
        facts.addOwner(lane.info);
        const std::size_t next = counter.points.firstFrom(time + 1ns);
        if (next == 0)
            return;
        const CounterPoint& point = counter.points[next - 1];
        facts.add(printable(lane.info.title),
                  point.isKnown() ? cellOf(point.value, counter.style.unit) : Cell(QString("unknown")));
        facts.addFields(lane, counter.fieldsOf(next - 1));
        facts.add(counter.style.shape == CounterStyle::Shape::Lines ? "At" : "Since",
                  facts.view().timeText(point.time));
    }

    void describePixel(Facts& facts, RowId row, TimeRange pixel) const override
    {
        const CounterLane& counter = *facts.trace().lane(row.lane()).counter();
        if (counter.points.firstFrom(pixel.end) - counter.points.firstFrom(pixel.begin) < 2)
            return;
        const CounterTotals totals = counter.totals(pixel);
        facts.add("Least in this pixel", cellOf(totals.least, counter.style.unit));
        facts.add("Most in this pixel", cellOf(totals.most, counter.style.unit));
    }
};

} // namespace

const RowShape& counterRowShape()
{
    static const CounterRow shape;
    return shape;
}

} // namespace stallview
