#include "ui/timeline/lane_pixels.h"

#include <cmath>

namespace stallview::ui {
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

void addLevel(SpanTotals& totals, const SpanTotals& level)
{
    if (level.longest && (!totals.longest || level.longest->range.length() > totals.longest->range.length()))
        totals.longest = level.longest;
    totals.covered = std::max(totals.covered, level.covered);
    totals.count += level.count;
}

/// Adds levels at a cost per span instead of per bucket, for the thousands that overlapping tasks can fill.
class SparseLevels {
public:
    SparseLevels(const Buckets& buckets, std::vector<SpanTotals>& totals)
        : m_buckets(buckets), m_totals(totals), m_across(2 * totals.size())
    {
    }

    /// False if the level has too many spans in view for this to pay.
    bool tryToAdd(const SpanLevel& level)
    {
        const TimeRange view{m_buckets.times.front(), m_buckets.times.back()};
        const std::size_t few = m_totals.size() / 8;
        if (level.spans.size() > few && level.firstNotOver(view.end) - level.firstNotOver(view.begin) > few)
            return false;
        std::size_t current = m_totals.size();
        Duration covered{};
        const auto touch = [&](std::size_t bucket, const Span& span) {
            covered = (std::exchange(current, bucket) == bucket ? covered : 0ns) +
                      span.range.clippedTo(m_buckets.range(bucket)).length();
            addLevel(m_totals[bucket], {covered, 1, &span});
        };
        level.forEach(view, [&](const Span& span) {
            const TimeRange shown = span.range.clippedTo(view);
            const std::size_t first = bucketAt(shown.begin);
            const std::size_t last = shown.empty() ? first : bucketAt(shown.end - 1ns);
            touch(first, span);
            if (last > first)
                touch(last, span);
            addAcross(first + 1, last, span);
        });
        return true;
    }

    void finish()
    {
        for (std::size_t node = 2; node < m_across.size(); ++node)
            addLevel(m_across[node], m_across[node / 2]);
        for (std::size_t i = 0; i < m_totals.size(); ++i) {
            const SpanTotals& across = m_across[m_totals.size() + i];
            if (across.count > 0 && !m_buckets.range(i).empty())
                addLevel(m_totals[i], {m_buckets.range(i).length(), across.count, across.longest});
        }
    }

private:
    std::size_t bucketAt(Time time) const
    {
        const auto next = std::ranges::upper_bound(m_buckets.times, time) - m_buckets.times.begin();
        return std::min(static_cast<std::size_t>(next), m_totals.size()) - 1;
    }

    void addAcross(std::size_t first, std::size_t end, const Span& span)
    {
        for (first += m_totals.size(), end += m_totals.size(); first < end; first /= 2, end /= 2) {
            if (first % 2 == 1)
                addLevel(m_across[first++], {{}, 1, &span});
            if (end % 2 == 1)
                addLevel(m_across[--end], {{}, 1, &span});
        }
    }

    const Buckets& m_buckets;
    std::vector<SpanTotals>& m_totals;
    /// A segment tree of the spans that cover whole buckets. Node n is over 2n and 2n + 1, and the buckets come last.
    std::vector<SpanTotals> m_across;
};

} // namespace

float spanHeight(const Span& span)
{
    return span.category == Category::Sleep ? 3 / 17.F : 1;
}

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
    if (levels.size() == 1 || totals.empty())
        return totals;
    std::vector<SpanTotals> deeper(buckets.size());
    SparseLevels sparse(buckets, totals);
    for (const SpanLevel& level : levels.subspan(1)) {
        if (sparse.tryToAdd(level))
            continue;
        level.bucketTotals(buckets.times, deeper);
        for (std::size_t i = 0; i < totals.size(); ++i)
            addLevel(totals[i], deeper[i]);
    }
    sparse.finish();
    return totals;
}

std::vector<SpanTotals> shownSpanTotals(std::span<const SpanLevel> levels, const Buckets& buckets)
{
    // A crowded bucket is judged by its first few.
    constexpr std::size_t mostSeen = 8;
    std::vector<SpanTotals> totals = spanTotals(levels, buckets);
    for (std::size_t i = 0; levels.size() == 1 && i < totals.size(); ++i) {
        if (totals[i].count < 2 || totals[i].longest->category != Category::Sleep)
            continue;
        const TimeRange range = buckets.range(i);
        const std::size_t first = levels.front().firstNotOver(range.begin);
        const std::size_t seen = std::min(totals[i].count, mostSeen);
        SpanTotals work;
        Duration covered{};
        for (std::size_t index = first; index < first + seen; ++index) {
            if (const Span& span = levels.front().spans[index]; span.category != Category::Sleep) {
                covered += span.range.clippedTo(range).length();
                addLevel(work, {{}, 1, &span});
            }
        }
        if (work.longest) {
            const auto scale = static_cast<Duration::rep>(totals[i].count / seen);
            totals[i] = {std::min(covered, totals[i].covered / scale) * scale, totals[i].count, work.longest};
        }
    }
    return totals;
}

PixelRuns spanRuns(std::span<const SpanTotals> totals, const Buckets& buckets, const Theme& colors)
{
    constexpr float leastHeight = 0.2F;
    std::vector<Duration> lengths;
    for (const SpanTotals& each : totals) {
        if (each.longest && spanHeight(*each.longest) == 1)
            lengths.push_back(each.longest->range.length());
    }
    if (lengths.empty())
        lengths.push_back(0ns);
    const auto median = lengths.begin() + std::ssize(lengths) / 2;
    std::ranges::nth_element(lengths, median);
    const Duration outlier = 4 * *median;
    // In a crowd of equals none may stand tall, or the row would look covered.
    const bool isCrowded = lengths.size() > totals.size() / 4;
    const Duration tallest = std::max({1ns, *std::max_element(median, lengths.end()), isCrowded ? outlier : 0ns});
    const auto logOverUsual = [&](Duration length) { return float(std::log(toSeconds(length) / toSeconds(*median))); };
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
        if (const float low = spanHeight(*longest); low < 1)
            return run.add(low, paint.strong);
        const Duration full = std::min(whole, tallest);
        float height = std::clamp(shareOf(length, full), leastHeight, 1.F);
        // Outliers rise with their logarithm, or the worst would flatten all the others.
        if (*median > 0ns && length >= outlier && length < full)
            height = std::lerp(leastHeight, 1.F, logOverUsual(length) / logOverUsual(full));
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

} // namespace stallview::ui
