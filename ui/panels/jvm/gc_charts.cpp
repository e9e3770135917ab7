#include "ui/panels/jvm/gc_charts.h"

#include "core/model/text.h"
#include "core/report/jvm_rows.h"
#include "core/report/pause_phases.h"
#include "ui/panels/jvm/jvm_panel.h"
#include "ui/panels/parts/chart.h"
#include "ui/theme.h"

#include <cmath>

namespace stallview::ui {
namespace {

constexpr std::size_t gcChartBins = 1500;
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

/// Linear, unless the longest stop would flatten the usual ones.
void fitLengthAxis(Chart& chart, std::vector<double> lengths)
{
    constexpr double mostTimesTheUsual = 20;
    std::ranges::sort(lengths);
    const double highest = std::max(lengths.empty() ? 0 : lengths.back(), 1e-5);
    const bool isLogarithmic = !lengths.empty() && lengths.back() > mostTimesTheUsual * lengths[lengths.size() / 2];
    chart.yAxis->setScaleType(isLogarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    fitValueAxis(chart, Chart::Unit::Seconds, highest);
    if (!isLogarithmic)
        return;
    chart.yAxis->setRange(lengths.front() / 1.5, highest * 1.7);
    // On such a scale a line's length means nothing, and many lines would be one block.
    for (int i = 0; i < chart.graphCount(); ++i) {
        QCPGraph* graph = chart.graph(i);
        graph->setLineStyle(QCPGraph::lsNone);
        graph->setAdaptiveSampling(false);
        graph->setScatterStyle(
            QCPScatterStyle(QCPScatterStyle::ssDisc, graph->pen().color(), lengths.size() > mostGcDots ? 3 : 5));
    }
}

QString stopText(const Jvm& jvm, const JvmStop& stop)
{
    QString text = printable(stop.pauseCount > 0 ? report::stopCollectionText(jvm, stop) : jvm.stopName(stop)) + '\n' +
                   formatDuration(stop.range.length());
    if (stop.timeToSafepoint)
        text += ", of which " + formatDuration(*stop.timeToSafepoint) + " to stop the threads";
    return text;
}

QString stallText(const Jvm& jvm, const AllocationStall& stall)
{
    const JvmThread* thread = jvm.thread(stall.thread);
    const bool isSum = stall.kind == AllocationStall::Kind::Pacing;
    return stallKindName(stall.kind) + (thread ? " of " + printable(thread->name) : QString()) + '\n' +
           formatDuration(stall.length()) +
           (isSum ? " in all, over " + formatDuration(stall.range.length()) : QString());
}

Time dotTimeOf(const JvmStop& stop)
{
    return stop.range.begin;
}

/// A sum of pacing covers the idle time before its cycle too, so its end is the nearer to the delays.
Time dotTimeOf(const AllocationStall& stall)
{
    return stall.kind == AllocationStall::Kind::Pacing ? stall.range.end : stall.range.begin;
}

QColor stallColor()
{
    return theme().warning;
}

/// Leaves a margin, since a log ends with a collection whose dot the edge would halve.
std::function<double(Time)> startDottedChart(Chart& chart, const analysis::JvmScope& scope)
{
    std::function<double(Time)> coordinate = startTimeChart(chart, scope);
    chart.xAxis->scaleRange(1.03);
    return coordinate;
}

PackedBytes youngAfter(const Collection& collection)
{
    return collection.spaces.young.after;
}

PackedBytes oldAfter(const Collection& collection)
{
    return collection.spaces.old.after;
}

PackedBytes metaspaceAfter(const Collection& collection)
{
    return collection.spaces.metaspace;
}

} // namespace

GcSeries::GcSeries(const analysis::JvmScope& scope)
    : scope(scope), gcStops(analysis::longestGcStops(scope, gcChartBins)),
      otherStops(analysis::longestOtherStops(scope, gcChartBins)), stalls(analysis::longestStalls(scope, gcChartBins)),
      histogram(analysis::stopHistogram(scope)),
      heapBefore(analysis::extremeHeapReadings(scope, HeapReading::When::BeforeGc, gcChartBins)),
      heapAfter(analysis::extremeHeapReadings(scope, HeapReading::When::AfterGc, gcChartBins)),
      heapBetween(analysis::extremeHeapReadings(scope, HeapReading::When::Periodic, gcChartBins)),
      young(analysis::fullestCollections(scope, youngAfter, gcChartBins)),
      old(analysis::fullestCollections(scope, oldAfter, gcChartBins)),
      metaspace(analysis::fullestCollections(scope, metaspaceAfter, gcChartBins))
{
}

void plotStops(Chart& chart, const GcSeries& series)
{
    const std::function<double(Time)> coordinate = startDottedChart(chart, series.scope);
    const Jvm* jvm = series.scope.jvm;
    std::vector<double> lengths;
    const auto plot = [&](const auto& events, const QString& name, const QColor& color, auto lengthOf, auto pointOf) {
        QCPGraph* graph = addGcGraph(chart, name, color, events.size());
        graph->setLineStyle(QCPGraph::lsImpulse);
        for (const auto* event : events) {
            // A logarithmic axis has no zero.
            const double seconds = toSeconds(std::max<Duration>(std::invoke(lengthOf, *event), 1us));
            graph->addData(coordinate(std::clamp(dotTimeOf(*event), series.scope.range.begin, series.scope.range.end)),
                           seconds);
            lengths.push_back(seconds);
        }
        chart.describePoints(graph, [=](int index) { return pointOf(*events[static_cast<std::size_t>(index)]); });
    };
    const bool isPacing = !series.stalls.empty() && series.stalls.front()->kind == AllocationStall::Kind::Pacing;
    plot(series.stalls, isPacing ? "Pacing" : "Stall", stallColor(), &AllocationStall::length,
         [jvm](const AllocationStall& stall) {
             return ChartPoint{stallText(*jvm, stall), report::placeOf(*jvm, stall.range, stall.thread)};
         });
    const auto stopLength = [](const JvmStop& stop) { return stop.range.length(); };
    const auto stopPoint = [jvm](const JvmStop& stop) {
        return ChartPoint{stopText(*jvm, stop), report::placeOf(*jvm, stop.range)};
    };
    plot(series.otherStops, jvm->recorded.pauses ? "Other" : "Safepoint", theme().mutedText, stopLength, stopPoint);
    plot(series.gcStops, "GC", theme().pause, stopLength, stopPoint);
    chart.showLegend();
    fitLengthAxis(chart, std::move(lengths));
}

void plotStopHistogram(Chart& chart, const GcSeries& series)
{
    chart.reset();
    const std::vector<analysis::StopBin>& bins = series.histogram;
    // The axis counts bins, which are evenly spaced in the logarithm of the length.
    QMap<double, QString> labels;
    std::int64_t highest = 1;
    for (std::size_t i = 0; i < bins.size(); ++i) {
        highest = std::max(highest, bins[i].stops + bins[i].stalls);
        for (const std::size_t edge : {i, i + 1}) {
            const Duration length = edge == i ? bins[i].shortest : bins[i].limit;
            const double decades = std::log10(static_cast<double>(length.count()));
            if (bins.size() <= 6 || std::abs(decades - std::round(decades)) < 0.01)
                labels[static_cast<double>(edge)] = formatDuration(length);
        }
    }
    const auto plot = [&](std::int64_t analysis::StopBin::*count, const char* noun, const QColor& color) {
        auto* bars = new QCPBars(chart.xAxis, chart.yAxis);
        bars->setName({});
        bars->setPen(Qt::NoPen);
        bars->setBrush(color);
        bars->setWidth(0.88);
        for (std::size_t i = 0; i < bins.size(); ++i)
            bars->addData(static_cast<double>(i) + 0.5, static_cast<double>(bins[i].*count));
        chart.describePoints(bars, [=, jvm = series.scope.jvm](int index) {
            const analysis::StopBin& bin = bins[static_cast<std::size_t>(index)];
            return ChartPoint{counted(bin.*count, noun) + " from " + formatDuration(bin.shortest) + " to " +
                                  formatDuration(bin.limit),
                              bin.stops + bin.stalls > 0 ? report::placeOf(*jvm, bin.longest) : report::Place()};
        });
        return bars;
    };
    QCPBars* stops = plot(&analysis::StopBin::stops, "stop", theme().pause);
    if (std::ranges::any_of(bins, [](const analysis::StopBin& bin) { return bin.stalls > 0; })) {
        QCPBars* stalls = plot(&analysis::StopBin::stalls, "stall", stallColor());
        stalls->moveAbove(stops);
        stalls->setStackingGap(0);
        stops->setName("Stop");
        stalls->setName("Stall");
        chart.showLegend();
    }
    chart.setLabelsBelow(labels);
    chart.xAxis->setRange(-0.2, static_cast<double>(bins.size()) + 0.2);
    // On a linear scale, the one long stop that matters would vanish beside thousands of short ones.
    constexpr std::int64_t mostOnLinearScale = 20;
    const bool isLogarithmic = highest > mostOnLinearScale;
    chart.yAxis->setScaleType(isLogarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    fitValueAxis(chart, Chart::Unit::Count, static_cast<double>(highest));
    if (isLogarithmic)
        chart.yAxis->setRange(0.4, static_cast<double>(highest) * 1.5);
}

void plotHeapUse(Chart& chart, const GcSeries& series, const analysis::LiveSet& live)
{
    const std::function<double(Time)> coordinate = startDottedChart(chart, series.scope);
    const Jvm* jvm = series.scope.jvm;
    double highest = 1 << 20;
    QCPGraph* committed = chart.addGraph();
    committed->setName({});
    committed->setPen(QPen(theme().mutedText, 1, Qt::DashLine));
    committed->setLineStyle(QCPGraph::lsStepLeft);
    const auto plot = [&](const std::vector<const HeapReading*>& samples, const QString& name, const QColor& color) {
        QCPGraph* graph = addGcGraph(chart, name, color, samples.size());
        for (const HeapReading* sample : samples) {
            graph->addData(coordinate(sample->time), static_cast<double>(sample->used));
            if (sample->committed && sample->when != HeapReading::When::BeforeGc) {
                committed->setName("Size");
                committed->addData(coordinate(sample->time), static_cast<double>(*sample->committed));
            }
            highest = std::max(highest, static_cast<double>(std::max(sample->used, sample->committed.value_or(0))));
        }
        chart.describePoints(graph, [=](int index) {
            const HeapReading& sample = *samples[static_cast<std::size_t>(index)];
            const QString size = sample.committed ? " of " + formatBytes(*sample.committed) : QString();
            return ChartPoint{name + ": " + formatBytes(sample.used) + size,
                              report::placeOf(*jvm, {sample.time, sample.time})};
        });
        return graph;
    };
    plot(series.heapBefore, "Before", theme().series(1));
    plot(series.heapAfter, "After", theme().heap)->setBrush(withAlpha(theme().heap, 0.18));
    if (series.heapAfter.empty())
        plot(series.heapBetween, "Used", theme().heap);
    if (live.trend == analysis::LiveSet::Trend::Growing || live.trend == analysis::LiveSet::Trend::Shrinking) {
        QCPGraph* trend = chart.addGraph();
        trend->setName("Trend");
        trend->setPen(QPen(theme().text, 1.5, Qt::DotLine));
        const Time first = live.points.front()->range.end;
        for (const Time time : {first, live.points.back()->range.end})
            trend->addData(coordinate(time),
                           live.line->firstBytes + live.line->bytesPerSecond * toSeconds(time - first));
    }
    chart.showLegend();
    fitValueAxis(chart, Chart::Unit::Bytes, highest);
}

void plotGenerations(Chart& chart, const GcSeries& series)
{
    const std::function<double(Time)> coordinate = startDottedChart(chart, series.scope);
    double highest = 1 << 20;
    const auto plot = [&](const std::vector<const Collection*>& collections, auto usedIn, const QString& name,
                          const QColor& color) {
        QCPGraph* graph = addGcGraph(chart, name, color, collections.size());
        for (const Collection* collection : collections) {
            const auto used = static_cast<double>(*usedIn(*collection));
            // By their begin, since the points count in the order of their keys.
            graph->addData(coordinate(std::max(collection->range.begin, series.scope.range.begin)), used);
            highest = std::max(highest, used);
        }
        chart.describePoints(graph, [=, jvm = series.scope.jvm](int index) {
            const Collection& collection = *collections[static_cast<std::size_t>(index)];
            return ChartPoint{name + ": " + formatBytes(*usedIn(collection)) + " after " + printable(collection.kind),
                              report::placeOf(*jvm, collection.range)};
        });
    };
    plot(series.young, youngAfter, "Young", theme().series(1));
    plot(series.old, oldAfter, "Old", theme().heap);
    plot(series.metaspace, metaspaceAfter, "Metaspace", theme().mutedText);
    chart.showLegend();
    fitValueAxis(chart, Chart::Unit::Bytes, highest);
}

} // namespace stallview::ui
