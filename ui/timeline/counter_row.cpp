#include "core/model/text.h"
#include "core/report/field_cells.h"
#include "ui/timeline/lane_pixels.h"
#include "ui/timeline/row_shape.h"

namespace stallview::ui {
namespace {

QString valueText(double value, const CounterLane& counter)
{
    return report::cellText(report::cellOf(value, counter.style.unit), {});
}

QString rateText(double rate, const CounterLane& counter)
{
    return std::isnan(rate) ? "unknown" : valueText(rate < 100 ? rate : std::round(rate), counter) + "/s";
}

bool isRate(const CounterLane& counter)
{
    return counter.style.shape == CounterStyle::Shape::Rate;
}

/// A rate depends on the time over which it is taken, so the tallest in view fills the bar, and is written beside it.
void paintRate(Canvas& canvas, const RowPainter& painter, const CounterLane& lane, const QRectF& bar)
{
    const Scene& scene = painter.scene();
    const Buckets& buckets = painter.buckets(Grain::Logical);
    std::vector<CounterTotals> totals(buckets.size());
    lane.bucketTotals(buckets.times, totals);
    const auto rateIn = [&](std::size_t i) { return totals[i].integral / toSeconds(buckets.range(i).length()); };
    double most = 0;
    for (std::size_t i = 0; i < totals.size(); ++i)
        most = totals[i].integral > 0 ? std::max(most, rateIn(i)) : most;
    const QColor color = scene.colors.color(lane.style.category);
    const QRgb pale = mixed(scene.colors.base, color, 0.28).rgb();
    const auto line = static_cast<float>(1.2 / bar.height());
    const auto fill = [&](std::size_t i, PixelRun& run) {
        if (totals[i].integral > 0)
            run.add(std::max(2 * line, static_cast<float>(rateIn(i) / most)), color.rgb());
        else if (totals[i].hasValue())
            run.add(line, pale);
    };
    canvas.runs(runsOf(buckets, fill), scene.scale, bar.top(), bar.bottom());
    if (most <= 0)
        return;
    const QString scale = "up to " + rateText(most, lane);
    const QRectF box(bar.left(), bar.top(), canvas.textWidth(scale, Face::Small) + 9, bar.height() / 2);
    canvas.fillRounded(box, withAlpha(scene.colors.base, 0.75));
    canvas.text(box.adjusted(4, 0, 0, 0), scale, {Face::Small, scene.colors.mutedText});
}

/// A bar up to the most in each pixel, so that a lone outlier shows.
void paintDots(Canvas& canvas, const RowPainter& painter, const CounterLane& lane, const QRectF& bar)
{
    const Scene& scene = painter.scene();
    const Buckets& buckets = painter.buckets(Grain::Logical);
    std::vector<CounterTotals> totals(buckets.size());
    lane.bucketTotals(buckets.times, totals);
    const double most = lane.allTotals().most;
    const QRgb color = scene.colors.color(lane.style.category).rgb();
    const auto fill = [&](std::size_t i, PixelRun& run) {
        if (totals[i].hasValue())
            run.add(static_cast<float>(std::max(1.2 / bar.height(), totals[i].most / most)), color);
    };
    canvas.runs(runsOf(buckets, fill), scene.scale, bar.top(), bar.bottom());
}

/// A counter's least and most in each pixel, or its rate there.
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
        const QString aside = isRate(*lane.counter()) ? valueText(all.integral, *lane.counter())
                                                      : "peak " + valueText(all.most, *lane.counter());
        return {.name = printable(lane.info.title),
                .aside = all.hasValue() ? aside : "",
                .isMinor = isThread(lane.info.thread)};
    }

    void paint(Canvas& canvas, const RowPainter& painter, const Row& row, const QRectF& bar) const override
    {
        const Scene& scene = painter.scene();
        const CounterLane& lane = *scene.trace().lane(row.id.lane()).counter();
        if (isRate(lane))
            return paintRate(canvas, painter, lane, bar);
        if (lane.style.shape == CounterStyle::Shape::Dots)
            return paintDots(canvas, painter, lane, bar);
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
        if (next == 0 || isRate(counter))
            return;
        const CounterPoint& point = counter.points[next - 1];
        facts.add(printable(lane.info.title),
                  point.isKnown() ? report::cellOf(point.value, counter.style.unit) : report::Cell(QString("unknown")));
        facts.addFields(lane, counter.fieldsOf(next - 1));
        facts.add(counter.style.shape == CounterStyle::Shape::Steps ? "Since" : "At",
                  facts.view().timeText(point.time));
    }

    void describePixel(Facts& facts, RowId row, TimeRange pixel) const override
    {
        const CounterLane& counter = *facts.trace().lane(row.lane()).counter();
        const CounterTotals totals = counter.totals(pixel);
        if (isRate(counter)) {
            facts.add(printable(facts.trace().lane(row.lane()).info.title), rateText(totals.mean(), counter));
            return facts.add("In this pixel",
                             totals.hasValue() ? report::cellOf(totals.integral, counter.style.unit) : report::Cell());
        }
        if (counter.points.firstFrom(pixel.end) - counter.points.firstFrom(pixel.begin) < 2)
            return;
        facts.add("Least in this pixel", report::cellOf(totals.least, counter.style.unit));
        facts.add("Most in this pixel", report::cellOf(totals.most, counter.style.unit));
    }
};

} // namespace

const RowShape& counterRowShape()
{
    static const CounterRow shape;
    return shape;
}

} // namespace stallview::ui
