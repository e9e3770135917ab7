#include "ui/timeline/fold_pixels.h"

#include "ui/timeline/lane_pixels.h"

#include <cmath>

namespace stallview::ui {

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
    constexpr float shades = 12;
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
        run.add(1, mixed(ground, colors.color(State::Running), std::ceil(busiest[i] * shades) / shades).rgb());
    });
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
    // All the CPUs share this many look-ups, so a frame's cost does not grow with them.
    constexpr std::size_t mostLookUps = 16'000;
    const Scene& scene = painter.scene();
    std::vector<const Cpu*> cpus;
    for (const Cpu& cpu : scene.trace().cpus) {
        if (cpu.host == host)
            cpus.push_back(&cpu);
    }
    const Buckets buckets =
        scene.scale.buckets(static_cast<int>(scene.scale.columns() * cpus.size() / mostLookUps) + 1);
    const std::size_t lines = std::min(cpus.size(), static_cast<std::size_t>(bar.height()));
    const auto topOf = [&](std::size_t line) { return bar.top() + bar.height() * double(line) / double(lines); };
    for (std::size_t line = 0; line < lines; ++line) {
        const std::size_t first = line * cpus.size() / lines;
        const std::span ofLine = std::span(cpus).subspan(first, (line + 1) * cpus.size() / lines - first);
        canvas.runs(heatRuns(ofLine, buckets, scene.colors), scene.scale, topOf(line), topOf(line + 1));
    }
}

void paintFoldedGroup(Canvas& canvas, const RowPainter& painter, const LaneGroup& group, const QRectF& bar)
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
