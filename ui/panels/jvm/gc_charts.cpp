#include "ui/panels/jvm/gc_charts.h"

#include "core/model/text.h"
#include "core/report/jvm_rows.h"
#include "ui/panels/jvm/jvm_panel.h"
#include "ui/panels/parts/chart.h"
#include "ui/theme.h"

#include <cmath>

namespace stallview {
namespace {

constexpr std::size_t gcChartSlices = 1500;
/// With more points, dots would hide the lines.
constexpr std::size_t mostGcDots = 150;

QCPGraph* addGcGraph(Chart& chart, const QString& name, const QColor& color, std::size_t points)
{
    QCPGraph* graph = chart.addGraph();
    graph->setName(points > 0 ? name : QString());
    graph->setPen(QPen(color, 1.2));
    if (points <= mostGcDots)
        graph->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssDisc, color, 5));
    return graph;
}

void fitValueAxis(Chart& chart, Chart::Unit unit, double highest)
{
    Chart::setUnit(chart.yAxis, unit);
    chart.yAxis->setRange(0, highest * 1.08);
    chart.replot(QCustomPlot::rpQueuedReplot);
}

QString pauseTitle(const GcPause& pause)
{
    return printable(pause.name) + (pause.gcId ? ", GC " + QString::number(*pause.gcId) : QString());
}

/// Leaves a margin, since a log ends with a collection whose dot the edge would halve.
std::function<double(Time)> startDottedChart(Chart& chart, const JvmScope& scope)
{
    std::function<double(Time)> coordinate = startTimeChart(chart, scope);
    chart.xAxis->scaleRange(1.03);
    return coordinate;
}

} // namespace

GcSeries::GcSeries(const JvmScope& scope)
    : scope(scope), pauses(longestPauses(scope, gcChartSlices)), otherStops(longestOtherStops(scope, gcChartSlices)),
      histogram(pauseHistogram(scope)),
      heapBefore(extremeHeapSamples(scope, HeapSample::When::BeforeGc, gcChartSlices)),
      heapAfter(extremeHeapSamples(scope, HeapSample::When::AfterGc, gcChartSlices)),
      heapBetween(extremeHeapSamples(scope, HeapSample::When::Periodic, gcChartSlices))
{
}

void plotPauses(Chart& chart, const GcSeries& series)
{
    const std::function<double(Time)> coordinate = startDottedChart(chart, series.scope);
    const Jvm* jvm = series.scope.jvm;
    double highest = 1e-5;
    const auto plot = [&](const auto& events, const QString& name, const QColor& color, auto titleOf) {
        QCPGraph* graph = addGcGraph(chart, name, color, events.size());
        graph->setLineStyle(QCPGraph::lsImpulse);
        for (const auto* event : events) {
            graph->addData(coordinate(std::max(event->range.begin, series.scope.range.begin)),
                           toSeconds(event->range.length()));
            highest = std::max(highest, toSeconds(event->range.length()));
        }
        chart.describePoints(graph, [=](int index) {
            const auto& event = *events[static_cast<std::size_t>(index)];
            return ChartPoint{titleOf(event) + '\n' + formatDuration(event.range.length()), placeOf(*jvm, event.range)};
        });
    };
    plot(series.otherStops, "Other safepoint", theme().mutedText,
         [jvm](const JvmStop& stop) { return printable(jvm->stopName(stop)); });
    plot(series.pauses, "GC", theme().pause, pauseTitle);
    chart.showLegend();
    fitValueAxis(chart, Chart::Unit::Seconds, highest);
}

void plotPauseHistogram(Chart& chart, const GcSeries& series)
{
    chart.reset();
    const std::vector<PauseBin>& bins = series.histogram;
    // The axis counts bins, which are evenly spaced in the logarithm of the length.
    QMap<double, QString> labels;
    auto* bars = new QCPBars(chart.xAxis, chart.yAxis);
    bars->setPen(Qt::NoPen);
    bars->setBrush(theme().pause);
    bars->setWidth(0.88);
    std::int64_t highest = 1;
    for (std::size_t i = 0; i < bins.size(); ++i) {
        bars->addData(static_cast<double>(i) + 0.5, static_cast<double>(bins[i].count));
        highest = std::max(highest, bins[i].count);
        for (const std::size_t edge : {i, i + 1}) {
            const Duration length = edge == i ? bins[i].shortest : bins[i].limit;
            const double decades = std::log10(static_cast<double>(length.count()));
            if (bins.size() <= 6 || std::abs(decades - std::round(decades)) < 0.01)
                labels[static_cast<double>(edge)] = formatDuration(length);
        }
    }
    chart.describePoints(bars, [bins, jvm = series.scope.jvm](int index) {
        const PauseBin& bin = bins[static_cast<std::size_t>(index)];
        return ChartPoint{formatCount(bin.count) + " from " + formatDuration(bin.shortest) + " to " +
                              formatDuration(bin.limit),
                          bin.longest ? placeOf(*jvm, bin.longest->range) : Place()};
    });
    chart.setLabelsBelow(labels);
    chart.xAxis->setRange(-0.2, static_cast<double>(bins.size()) + 0.2);
    fitValueAxis(chart, Chart::Unit::Count, static_cast<double>(highest));
}

void plotHeapUse(Chart& chart, const GcSeries& series)
{
    const std::function<double(Time)> coordinate = startDottedChart(chart, series.scope);
    const Jvm* jvm = series.scope.jvm;
    double highest = 1 << 20;
    QCPGraph* committed = chart.addGraph();
    committed->setPen(QPen(theme().mutedText, 1, Qt::DashLine));
    committed->setLineStyle(QCPGraph::lsStepLeft);
    const auto plot = [&](const std::vector<const HeapSample*>& samples, const QString& name, const QColor& color) {
        QCPGraph* graph = addGcGraph(chart, name, color, samples.size());
        for (const HeapSample* sample : samples) {
            graph->addData(coordinate(sample->time), static_cast<double>(sample->used));
            if (sample->committed && sample->when != HeapSample::When::BeforeGc) {
                committed->setName("Size");
                committed->addData(coordinate(sample->time), static_cast<double>(*sample->committed));
            }
            highest = std::max(highest, static_cast<double>(std::max(sample->used, sample->committed.value_or(0))));
        }
        chart.describePoints(graph, [=](int index) {
            const HeapSample& sample = *samples[static_cast<std::size_t>(index)];
            const QString size = sample.committed ? " of " + formatBytes(*sample.committed) : QString();
            return ChartPoint{name + ": " + formatBytes(sample.used) + size, placeOf(*jvm, {sample.time, sample.time})};
        });
        return graph;
    };
    plot(series.heapBefore, "Before", theme().series(1));
    plot(series.heapAfter, "After", theme().heap)->setBrush(withAlpha(theme().heap, 0.18));
    if (series.heapAfter.empty())
        plot(series.heapBetween, "Used", theme().heap);
    chart.showLegend();
    fitValueAxis(chart, Chart::Unit::Bytes, highest);
}

} // namespace stallview
