#include "ui/timeline/lane_pixels.h"

namespace stallview {
namespace {

/// The colours of one kind of span, kept while neighbouring buckets share them.
struct SpanPaints {
    QRgb strong = 0;
    QRgb pale = 0;
    QRgb hint = 0;

    SpanPaints() = default;
    SpanPaints(const QColor& color, const Theme& colors)
        : strong(color.rgb()), pale(mixed(colors.base, color, 0.5).rgb()), hint(withAlpha(color, 0.25).rgba())
    {
    }
};

/// Spans of one category, and General ones of one name, share a colour.
std::size_t paintIndexOf(const Span& span, const Theme& colors)
{
    return span.category == Category::General ? categoryCount + indexOf(span.name) % colors.categories.size()
                                              : indexOf(span.category);
}

} // namespace

QColor spanColor(const Span& span, const Theme& colors)
{
    return span.category == Category::General ? mixed(colors.base, colors.series(indexOf(span.name)), 0.72)
                                              : colors.color(span.category);
}

std::vector<SpanTotals> spanTotals(std::span<const SpanLevel> levels, const Buckets& buckets)
{
    std::vector<SpanTotals> totals(buckets.size());
    if (levels.empty())
        return totals;
    levels.front().bucketTotals(buckets.times, totals);
    std::vector<SpanTotals> deeper(levels.size() > 1 ? buckets.size() : 0);
    for (const SpanLevel& level : levels.subspan(1)) {
        level.bucketTotals(buckets.times, deeper);
        for (std::size_t i = 0; i < totals.size(); ++i) {
            const Span* longest = deeper[i].longest;
            if (longest && (!totals[i].longest || longest->range.length() > totals[i].longest->range.length()))
                totals[i].longest = longest;
            totals[i].covered = std::max(totals[i].covered, deeper[i].covered);
            totals[i].count += deeper[i].count;
        }
    }
    return totals;
}

PixelRuns spanRuns(std::span<const SpanTotals> totals, const Buckets& buckets, const Theme& colors)
{
    constexpr float leastHeight = 0.2F;
    std::vector<Duration> lengths;
    for (const SpanTotals& each : totals) {
        if (each.longest)
            lengths.push_back(each.longest->range.length());
    }
    if (lengths.empty())
        return {};
    const auto median = lengths.begin() + std::ssize(lengths) / 2;
    std::ranges::nth_element(lengths, median);
    const Duration outlier = 4 * *median;
    // In a crowd of equals none may stand tall, or the row would look covered.
    const bool isCrowded = lengths.size() > totals.size() / 4;
    const Duration tallest = std::max({1ns, *std::max_element(median, lengths.end()), isCrowded ? outlier : 0ns});
    std::vector<SpanPaints> paints(categoryCount + colors.categories.size());
    return runsOf(buckets, [&](std::size_t i, PixelRun& run) {
        const Span* longest = totals[i].longest;
        if (!longest)
            return;
        SpanPaints& paint = paints[paintIndexOf(*longest, colors)];
        if (paint.strong == 0)
            paint = SpanPaints(spanColor(*longest, colors), colors);
        const Duration whole = buckets.range(i).length();
        const Duration length = longest->range.length();
        // An instant has no length to weigh.
        if (length == 0ns)
            return run.add(0.7F, paint.strong);
        const float height = std::clamp(shareOf(length, std::min(whole, tallest)), leastHeight, 1.F);
        const float solid =
            std::max(shareOf(totals[i].covered, whole), length >= std::min(whole, outlier) ? height : 0);
        run.add(solid, paint.strong);
        run.add(height - solid, paint.pale);
        run.hint = isCrowded ? 0 : paint.hint;
    });
}

PixelRuns counterRuns(const CounterLane& lane, const Buckets& buckets, const Theme& colors, float lineShare)
{
    const QColor color =
        lane.style.category == Category::General ? colors.series(0) : colors.color(lane.style.category);
    const QRgb fill = mixed(colors.base, color, 0.28).rgb();
    const CounterTotals all = lane.allTotals();
    const double floor = std::min(all.least, 0.0);
    const auto heightOf = [&](double value) {
        return all.most > floor ? static_cast<float>((value - floor) / (all.most - floor)) * (1 - lineShare) : 0;
    };
    std::vector<CounterTotals> totals(buckets.size());
    lane.bucketTotals(buckets.times, totals);
    return runsOf(buckets, [&](std::size_t i, PixelRun& run) {
        if (!totals[i].hasValue())
            return;
        const float low = heightOf(totals[i].least);
        run.add(low, fill);
        run.add(heightOf(totals[i].most) - low + lineShare, color.rgb());
    });
}

} // namespace stallview
