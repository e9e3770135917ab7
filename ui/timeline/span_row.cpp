#include "core/model/text.h"
#include "core/report/span_label.h"
#include "ui/row_items.h"
#include "ui/timeline/bar_labels.h"
#include "ui/timeline/lane_pixels.h"
#include "ui/timeline/row_shape.h"

namespace stallview::ui {
namespace {

QString labelOf(const Span& span, const Lane& lane, const Trace& trace)
{
    const QString text = report::spanLabel(span, lane, trace);
    if (span.ends != Span::Ends::Whole)
        return text + (span.ends == Span::Ends::BeginMissing ? " (begin missing)" : " (end missing)");
    return lane.info.labelsLength ? formatDuration(span.range.length()) + "  " + text : text;
}

/// Writes on the spans that are wide enough, and parts them from their neighbours.
void labelSpans(Canvas& canvas, const Scene& scene, const Lane& lane, std::span<const SpanTotals> totals,
                const Buckets& buckets, const QRectF& bar)
{
    constexpr double narrowestParted = 6;
    const Duration least = scene.scale.durationOf(narrowestParted);
    for (std::size_t first = 0, end = 1; first < totals.size(); first = end++) {
        const Span* span = totals[first].longest;
        while (end < totals.size() && (totals[end].longest == span || buckets.range(end).empty()))
            ++end;
        const TimeRange shown = span ? span->range.clippedTo({buckets.times[first], buckets.times[end]}) : TimeRange();
        if (shown.length() < least)
            continue;
        // In a folded row, a longer span may cover its ends.
        for (const Time edge : {span->range.begin, span->range.end}) {
            if (edge >= shown.begin - least && edge <= shown.end + least)
                partAt(canvas, scene, edge, bar);
        }
        if (shown.length() < scene.scale.durationOf(narrowestLabelled / 2))
            continue;
        const QString label = labelOf(*span, lane, scene.trace());
        if (const float height = spanHeight(*span); height < 1)
            writeOn(canvas, scene.scale, shown, bar.adjusted(0, 0, 0, -height * bar.height()), label,
                    scene.colors.mutedText);
        else
            writeOn(canvas, scene.scale, shown, bar, label, textColorOn(spanColor(*span, scene.colors)));
    }
}

/// Gives a triangle and a label to the instants that have room after them.
void labelInstants(Canvas& canvas, const Scene& scene, const Lane& lane, std::span<const SpanTotals> totals,
                   const Buckets& buckets, const QRectF& bar)
{
    constexpr double leastRoom = 16;
    const TimeScale& scale = scene.scale;
    Time next = scale.range().end;
    for (std::size_t i = totals.size(); i-- > 0;) {
        const Span* span = totals[i].longest;
        if (!span)
            continue;
        if (span->range.empty() && next - span->range.begin >= scale.durationOf(leastRoom)) {
            canvas.fillPolygon(markShape().translated(scale.clampedX(span->range.begin) + 0.5, bar.top() + 2),
                               spanColor(*span, scene.colors));
            writeOn(canvas, scale, {span->range.begin + scale.durationOf(2), next}, bar,
                    labelOf(*span, lane, scene.trace()), scene.colors.mutedText);
        }
        next = buckets.times[i];
    }
}

/// One level of a lane's spans or, folded, that level and all the deeper ones.
class SpanRow final : public RowShape {
public:
    RowSize size(const Trace& trace, const Row& row) const override
    {
        // A GC log alone has little but its stops to show.
        if (row.id.level == 0 && trace.threads.empty() && trace.jvms.size() == 1 &&
            trace.lane(row.id.lane()).info.isInOverview)
            return {3 * metrics().row(), 2, 3 * metrics().row() - 4};
        if (row.id.level == 0 && (isThread(row.thread) || !isThread(trace.lane(row.id.lane()).info.thread)))
            return {metrics().row() - 1, 2, metrics().bar()};
        return {metrics().spanRow(), 0, metrics().spanRow() - 1};
    }

    RowCaption caption(const RowModel& model, const Row& row) const override
    {
        const Lane& lane = model.trace().lane(row.id.lane());
        if (row.id.level == 0)
            return {.name = printable(lane.info.title), .isMinor = isThread(lane.info.thread)};
        const std::size_t hidden = lane.spans()->levels.size() - row.id.level - 1;
        return {.aside = row.id.holdsDeeper ? "and " + counted(hidden, "deeper level") : QString()};
    }

    void paint(Canvas& canvas, const RowPainter& painter, const Row& row, const QRectF& bar) const override
    {
        const Scene& scene = painter.scene();
        const std::span<const SpanLevel> levels = levelsOf(scene.trace(), row.id);
        constexpr std::size_t manyLevels = 64;
        const bool isDeep = levels.size() > manyLevels;
        std::size_t crowdedLevels = 0;
        std::size_t count = 0;
        for (const SpanLevel& level : levels.first(isDeep ? 0 : levels.size())) {
            const std::size_t inView = level.totals(scene.scale.range()).count;
            count += inView;
            crowdedLevels += inView > painter.buckets(Grain::Coarsest).size() ? 1 : 0;
        }
        if (count == 0 && !isDeep)
            return;
        // Logical pixels keep the briefest span visible on a dense screen.
        const Buckets& buckets = painter.buckets(crowdedLevels > 16 || isDeep ? Grain::Coarsest
                                                 : crowdedLevels > 4          ? Grain::Coarse
                                                                              : Grain::Logical);
        const std::vector<SpanTotals> totals = shownSpanTotals(levels, buckets);
        canvas.runs(spanRuns(totals, buckets, scene.colors), scene.scale, bar.top(), bar.bottom());
        const Lane& lane = scene.trace().lane(row.id.lane());
        labelSpans(canvas, scene, lane, totals, buckets, bar);
        labelInstants(canvas, scene, lane, totals, buckets, bar);
    }

    /// Of the spans in the pixel, the longest is the one that shows.
    Time pointedTime(const Trace& trace, RowId row, Time time, Duration pixel) const override
    {
        const std::span<const SpanLevel> levels = levelsOf(trace, row);
        const Span* span =
            shownSpanTotals(levels, {{time - pixel / 2, time + pixel / 2 + 1ns}, {0, 1}}).front().longest;
        if (!span)
            span = spanNear(levels, time, 4 * pixel);
        return span ? std::clamp(time, span->range.begin, std::max(span->range.begin, span->range.end - 1ns)) : time;
    }

    void describeAt(Facts& facts, RowId row, Time time) const override
    {
        const Lane& lane = facts.trace().lane(row.lane());
        facts.addOwner(lane.info);
        const Span* span = spanNear(levelsOf(facts.trace(), row), time);
        if (!span)
            return;
        facts.add(span->category == Category::General ? "Span" : categoryTitle(span->category),
                  facts.trace().name(span->name));
        if (span->ends != Span::Ends::Whole) {
            facts.add(span->ends == Span::Ends::BeginMissing ? "Begin" : "End", QString("not in the trace"));
            facts.add("At least", span->range.length());
        } else if (span->range.empty()) {
            facts.add("At", facts.view().timeText(span->range.begin));
        } else {
            facts.addRange(span->range);
        }
        facts.addFields(lane, lane.spans()->fieldsOf(*span));
    }

    void describePixel(Facts& facts, RowId row, TimeRange pixel) const override
    {
        const std::size_t count = spanTotals(levelsOf(facts.trace(), row), {{pixel.begin, pixel.end}, {0, 1}})[0].count;
        if (count > 1)
            facts.add("Others in this pixel", report::Count{static_cast<std::int64_t>(count) - 1});
    }
};

} // namespace

const RowShape& spanRowShape()
{
    static const SpanRow shape;
    return shape;
}

} // namespace stallview::ui
