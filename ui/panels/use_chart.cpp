#include "ui/panels/use_chart.h"

#include "core/analysis/event_rate.h"
#include "core/model/text.h"
#include "ui/theme.h"

#include <limits>

namespace stallview::ui {
namespace {

Buckets chartSteps(TimeRange range)
{
    constexpr std::int64_t mostSteps = 160;
    return TimeScale(range, range.begin, 0, static_cast<double>(std::min(mostSteps, range.length().count())), 1)
        .buckets();
}

} // namespace

CpuUse::CpuUse(TimeRange range, std::int64_t cpuCount) : steps(chartSteps(range)), time(steps.size()), cpus(cpuCount) {}

void CpuUse::add(const Track& track)
{
    const TimeRange life = track.extent();
    const auto first = std::max(std::ranges::upper_bound(steps.times, life.begin), steps.times.begin() + 1) - 1;
    const auto last = std::min(std::ranges::lower_bound(steps.times, life.end), steps.times.end() - 1);
    if (last <= first)
        return;
    std::vector<StateTotals> own(last - first);
    track.bucketTotals({first, last + 1}, own);
    for (std::size_t i = 0; i < own.size(); ++i)
        time[first - steps.times.begin() + i] += own[i];
}

double CpuUse::share(std::size_t step, Duration part) const
{
    return part > 0ns ? toSeconds(part) / toSeconds(steps.range(step).length()) / static_cast<double>(cpus) : 0;
}

QCPGraph* UseChart::addArea(QCPAxis* axis, const QBrush& brush)
{
    QCPGraph* graph = addGraph(xAxis, axis);
    graph->setName({});
    graph->setLineStyle(QCPGraph::lsStepLeft);
    graph->setPen(Qt::NoPen);
    graph->setBrush(brush);
    graph->setAntialiasedFill(false);
    return graph;
}

void UseChart::plotUse(const QString& title, const CpuUse& use)
{
    constexpr std::array busyStates{State::Running, State::Syscall, State::Softirq, State::Irq};

    reset();
    setTitle(title);
    const std::size_t last = use.steps.size() - 1;
    const auto addStates = [&](QCPAxis* axis, const QBrush& brush, std::span<const State> states) {
        QCPGraph* graph = addArea(axis, brush);
        for (std::size_t edge = 0; edge <= last + 1; ++edge) {
            const std::size_t i = std::min(edge, last);
            Duration stacked{};
            for (const State state : states)
                stacked += use.time[i][state];
            graph->addData(coordinate(use.steps.times[edge]), use.share(i, stacked));
        }
        describePoints(graph, [use, last](int point) {
            const std::size_t i = std::min<std::size_t>(point, last);
            const Duration unknown = use.time[i][State::Unknown];
            return ChartPoint{formatShare(use.share(i, use.time[i].onCpu())) +
                                  (use.cpus == 1 ? " of a CPU" : " of all CPUs") +
                                  (unknown > 0ns ? "; " + formatShare(use.share(i, unknown)) + " is unknown" : ""),
                              {use.steps.range(i)}};
        });
        return graph;
    };
    // Unknown time is neither load nor idleness. It hangs from the top, on a scale of its own.
    yAxis2->setRange(0, 1);
    yAxis2->setRangeReversed(true);
    QCPGraph* unknown =
        addStates(yAxis2, QBrush(withAlpha(theme().mutedText, 0.5), Qt::BDiagPattern), std::array{State::Unknown});
    double unknownShare = 0;
    for (std::size_t i = 0; i <= last; ++i)
        unknownShare += use.share(i, use.time[i][State::Unknown]) / static_cast<double>(last + 1);
    if (unknownShare >= leastNamedUnknown)
        unknown->setName("Hatched: unknown");
    // The tallest first, so that each area covers the lower part of the one before.
    for (std::size_t count = busyStates.size(); count > 0; --count)
        addStates(yAxis, theme().color(busyStates[count - 1]), std::span(busyStates).first(count));
    finish({use.steps.times.front(), use.steps.times.back()}, Unit::Share, 0.01, 1);
}

void UseChart::plotEventRate(const Trace& trace, TimeRange range)
{
    const std::vector<analysis::EventRate> rates = analysis::eventRates(trace, chartSteps(range).times);
    if (rates.empty())
        return plotNothing("No events", range);
    reset();
    setTitle("Events a second");
    QCPGraph* graph = addArea(yAxis, theme().heap);
    for (const analysis::EventRate& rate : rates)
        graph->addData(coordinate(rate.range.begin), rate.perSecond());
    graph->addData(coordinate(rates.back().range.end), rates.back().perSecond());
    describePoints(graph, [rates](int point) {
        const analysis::EventRate& rate = rates[std::min<std::size_t>(point, rates.size() - 1)];
        return ChartPoint{counted(rate.events, "event") + " in " + formatDuration(rate.range.length()), {rate.range}};
    });
    finish(range, Unit::Count, 1, std::numeric_limits<double>::max());
}

void UseChart::plotNothing(const QString& title, TimeRange range)
{
    reset();
    setTitle(title);
    finish(range, Unit::Share, 1, 1);
}

void UseChart::finish(TimeRange range, Unit unit, double leastTop, double mostTop)
{
    showLegend();
    setTimeAxis(range);
    setUnit(yAxis, unit);
    yAxis->setRange(0, leastTop);
    yAxis->rescale();
    yAxis->setRange(0, std::clamp(yAxis->range().upper * 1.15, leastTop, mostTop));
    replot(QCustomPlot::rpQueuedReplot);
}

} // namespace stallview::ui
