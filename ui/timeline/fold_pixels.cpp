#include "ui/timeline/fold_pixels.h"

#include "ui/timeline/lane_pixels.h"

#include <bit>
#include <cmath>
#include <map>

namespace stallview::ui {
namespace {

constexpr float heatShades = 12;

/// All the lanes or CPUs of a heat strip share a number of look-ups, so a frame's cost does not grow with them.
Buckets heatBuckets(const TimeScale& scale, std::size_t sources, int leastColumns = 1)
{
    constexpr std::size_t mostLookUps = 16'000;
    return scale.buckets(static_cast<int>(scale.columns() * sources / mostLookUps) + leastColumns);
}

QRectF lineOfStrip(const QRectF& bar, std::size_t line, std::size_t lines)
{
    const double height = bar.height() / double(lines);
    return {bar.left(), bar.top() + height * double(line), bar.width(), height};
}

/// What a lane measures, with the best sign of being busy first.
enum class LaneMeasure : std::uint8_t { Rate, Spans, Level };

std::pair<Category, LaneMeasure> measureOf(const Lane& lane)
{
    if (const CounterLane* counter = lane.counter()) {
        const bool isRate = counter->style.shape == CounterStyle::Shape::Rate;
        return {counter->style.category, isRate ? LaneMeasure::Rate : LaneMeasure::Level};
    }
    const std::bitset<categoryCount>& categories = lane.spans()->categories;
    const auto first = static_cast<Category>(std::countr_zero(categories.to_ulong()));
    return {categories.count() == 1 ? first : Category::General, LaneMeasure::Spans};
}

} // namespace

PixelRuns threadLoadRuns(std::span<const analysis::ThreadLoad> loads, const Buckets& buckets, float full,
                         const Theme& colors)
{
    float mostSpans = 1;
    for (const analysis::ThreadLoad& load : loads)
        mostSpans = std::max(mostSpans, load.means[analysis::ThreadLoad::inSpans]);
    const QRgb ranHint = withAlpha(colors.color(State::Running), 0.1).rgba();
    const QRgb spansColor = mixed(colors.base, colors.heap, 0.8).rgb();
    return runsOf(buckets, [&](std::size_t i, PixelRun& run) {
        float room = 1;
        for (std::size_t layer = 0; layer <= analysis::ThreadLoad::inSpans; ++layer) {
            const bool isSpans = layer == analysis::ThreadLoad::inSpans;
            const float height = std::min(room, loads[i].means[layer] / (isSpans ? mostSpans : full));
            run.add(height, isSpans ? spansColor : colors.color(analysis::ThreadLoad::states[layer]).rgb());
            room -= height;
        }
        run.hint = loads[i].means[0] + loads[i].means[1] > 0 ? ranHint : 0;
    });
}

PixelRuns heatRuns(std::span<const Cpu* const> cpus, const Buckets& buckets, const Theme& colors)
{
    std::vector<float> busiest(buckets.size());
    std::vector<bool> isUnknown(buckets.size());
    std::vector<StateTotals> totals(buckets.size());
    for (const Cpu* cpu : cpus) {
        cpu->states.bucketTotals(buckets.times, totals);
        for (std::size_t i = 0; i < totals.size(); ++i) {
            const Duration length = std::max(buckets.range(i).length(), 1ns);
            busiest[i] = std::max(busiest[i], shareOf(totals[i].onCpu(), length));
            isUnknown[i] = isUnknown[i] || totals[i][State::Unknown] > length / 2;
        }
    }
    return runsOf(buckets, [&](std::size_t i, PixelRun& run) {
        const QColor ground = isUnknown[i] ? mixed(colors.base, colors.color(State::Unknown), 0.6) : colors.base;
        run.add(1, mixed(ground, colors.color(State::Running), std::ceil(busiest[i] * heatShades) / heatShades).rgb());
    });
}

std::vector<HeatLine> heatLinesOf(const Trace& trace, const LaneGroup& group)
{
    std::map<std::pair<Category, LaneMeasure>, std::vector<const Lane*>> byMeasure;
    for (const LaneId id : group.lanes) {
        const Lane& lane = trace.lane(id);
        if (lane.info.isInOverview)
            return {};
        byMeasure[measureOf(lane)].push_back(&lane);
    }
    std::vector<HeatLine> lines;
    for (auto& [measure, lanes] : byMeasure) {
        if (lines.empty() || lines.back().category != measure.first)
            lines.push_back({measure.first, std::move(lanes)});
    }
    return lines;
}

std::vector<float> heatOf(const HeatLine& line, const Buckets& buckets)
{
    std::vector<double> sums(buckets.size());
    std::vector<CounterTotals> totals(buckets.size());
    for (const Lane* lane : line.lanes) {
        if (const SpanLane* spans = lane->spans()) {
            const std::vector<SpanTotals> found = spanTotals(spans->outermostFrom(0), buckets);
            // An instant covers no time, and must show all the same.
            for (std::size_t i = 0; i < sums.size(); ++i)
                sums[i] += double(found[i].covered.count()) + double(found[i].count);
            continue;
        }
        lane->counter()->bucketTotals(buckets.times, totals);
        const bool isRate = measureOf(*lane).second == LaneMeasure::Rate;
        for (std::size_t i = 0; i < sums.size(); ++i)
            sums[i] += std::max(0.0, isRate ? totals[i].integral : totals[i].most);
    }
    const double most = sums.empty() ? 0 : std::ranges::max(sums);
    std::vector<float> heat(sums.size());
    std::ranges::transform(sums, heat.begin(), [most](double sum) { return sum > 0 ? float(sum / most) : 0; });
    return heat;
}

void paintFoldedThreads(Canvas& canvas, const RowPainter& painter, const Row& row, const QRectF& bar)
{
    const Scene& scene = painter.scene();
    const std::span<const ThreadId> threads = scene.model.foldedThreads(row);
    const Buckets& buckets = painter.buckets(Grain::Coarse);
    const std::vector<analysis::ThreadLoad> loads =
        scene.model.foldLoads().loads(row.id, threads, buckets.times, scene.patience);
    if (loads.empty())
        return;
    const auto cpus = std::ranges::count(scene.trace().cpus, scene.trace().thread(threads.front()).host, &Cpu::host);
    const auto full = static_cast<float>(std::clamp<std::ptrdiff_t>(cpus, 1, std::ssize(threads)));
    canvas.runs(threadLoadRuns(loads, buckets, full, scene.colors), scene.scale, bar.top(), bar.bottom());
}

void paintFoldedCpus(Canvas& canvas, const RowPainter& painter, HostId host, const QRectF& bar)
{
    const Scene& scene = painter.scene();
    std::vector<const Cpu*> cpus;
    for (const Cpu& cpu : scene.trace().cpus) {
        if (cpu.host == host)
            cpus.push_back(&cpu);
    }
    const Buckets buckets = heatBuckets(scene.scale, cpus.size());
    const std::size_t lines = std::min(cpus.size(), static_cast<std::size_t>(bar.height()));
    for (std::size_t line = 0; line < lines; ++line) {
        const std::size_t first = line * cpus.size() / lines;
        const std::span ofLine = std::span(cpus).subspan(first, (line + 1) * cpus.size() / lines - first);
        const QRectF place = lineOfStrip(bar, line, lines);
        canvas.runs(heatRuns(ofLine, buckets, scene.colors), scene.scale, place.top(), place.bottom());
    }
}

void paintFoldedGroup(Canvas& canvas, const RowPainter& painter, const LaneGroup& group, const QRectF& bar)
{
    const Scene& scene = painter.scene();
    const std::vector<HeatLine> lines = heatLinesOf(scene.trace(), group);
    // Spans cost more to look up than a CPU's states, and this row is in view by default.
    const Buckets buckets = heatBuckets(scene.scale, 4 * group.lanes.size(), 4);
    for (std::size_t line = 0; line < lines.size(); ++line) {
        const QColor color = scene.colors.color(lines[line].category);
        const std::vector<float> heat = heatOf(lines[line], buckets);
        const auto fill = [&](std::size_t i, PixelRun& run) {
            if (heat[i] > 0)
                run.add(
                    1, mixed(scene.colors.base, color, 0.1 + 0.9 * std::ceil(heat[i] * heatShades) / heatShades).rgb());
        };
        const QRectF place = lineOfStrip(bar, line, lines.size());
        canvas.runs(runsOf(buckets, fill), scene.scale, place.top(), place.bottom() - 1);
    }
}

void paintOverviewLanes(Canvas& canvas, const RowPainter& painter, const LaneGroup& group, const QRectF& bar)
{
    const Scene& scene = painter.scene();
    const Buckets& buckets = painter.buckets(Grain::Logical);
    for (const LaneId id : group.lanes) {
        if (const Lane& lane = scene.trace().lane(id); lane.info.isInOverview && lane.spans())
            canvas.runs(spanRuns(spanTotals(lane.spans()->outermostFrom(0), buckets), buckets, scene.colors),
                        scene.scale, bar.top(), bar.bottom());
    }
}

} // namespace stallview::ui
