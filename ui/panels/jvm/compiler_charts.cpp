#include "ui/panels/jvm/compiler_charts.h"

#include "core/model/text.h"
#include "core/report/jit_tables.h"
#include "ui/panels/jvm/jvm_panel.h"
#include "ui/panels/parts/chart.h"
#include "ui/theme.h"

namespace stallview::ui {
namespace {

/// The right axis, or the left one when there is nothing else.
QCPGraph* addCodeSizeGraph(Chart& chart, QCPAxis* axis, const QString& name, std::int64_t largest)
{
    QCPGraph* graph = chart.addGraph(chart.xAxis, axis);
    graph->setName(name);
    graph->setPen(QPen(theme().series(1), 1.5));
    chart.yAxis2->setVisible(axis == chart.yAxis2);
    Chart::setUnit(axis, Chart::Unit::Bytes);
    axis->setRange(0, 1.08 * static_cast<double>(std::max<std::int64_t>(largest, 1024)));
    return graph;
}

void plotCompileActivity(Chart& chart, const analysis::JvmScope& scope,
                         const std::vector<analysis::CompileBin>& activity)
{
    const std::function<double(Time)> coordinate = startTimeChart(chart, scope);
    const double width = toSeconds(activity.front().range.length());
    const auto describe = [activity, isPlaced = scope.jvm->clock.isPlaced()](int index) {
        const analysis::CompileBin& bin = activity[static_cast<std::size_t>(index)];
        return ChartPoint{formatCount(bin.finished) + " compilations ended\n" + formatDuration(bin.timeByTier[0]) +
                              " at levels 1 to 3, " + formatDuration(bin.timeByTier[1]) + " at level 4\n" +
                              formatBytes(bin.codeBytesSoFar) + " of code so far",
                          isPlaced ? report::Place{bin.range} : report::Place()};
    };
    QCPBars* below = nullptr;
    for (const std::size_t tier : {0, 1}) {
        auto* bars = new QCPBars(chart.xAxis, chart.yAxis);
        bars->setName(tier == 0 ? "L1–3" : "L4");
        bars->setPen(Qt::NoPen);
        bars->setBrush(tier == 0 ? mixed(theme().base, theme().compilation, 0.45) : theme().compilation);
        bars->setWidth(width * 0.9);
        bars->setStackingGap(0);
        bars->moveAbove(std::exchange(below, bars));
        for (const analysis::CompileBin& bin : activity)
            bars->addData(coordinate(bin.range.begin) + width / 2, toSeconds(bin.timeByTier.at(tier)) / width);
        chart.describePoints(bars, describe);
    }
    double busiest = 0.001;
    QCPGraph* code = addCodeSizeGraph(chart, chart.yAxis2, "Code", activity.back().codeBytesSoFar);
    for (const analysis::CompileBin& bin : activity) {
        code->addData(coordinate(bin.range.end), static_cast<double>(bin.codeBytesSoFar));
        busiest = std::max(busiest, toSeconds(bin.timeByTier[0] + bin.timeByTier[1]) / width);
    }
    chart.describePoints(code, describe);
    Chart::setUnit(chart.yAxis, Chart::Unit::Share);
    chart.yAxis->setRange(0, busiest * 1.08);
}

/// For a recording that has only the JVM's cumulative counters.
void plotCompilerCounters(Chart& chart, const analysis::JvmScope& scope)
{
    const std::function<double(Time)> coordinate = startTimeChart(chart, scope);
    const std::span<const CompilerCounters> during = eventsDuring(scope.jvm->compilerCounters, scope.range);
    const std::vector<CompilerCounters> samples(during.begin(), during.end());
    QCPGraph* code =
        addCodeSizeGraph(chart, chart.yAxis, "Code since start", samples.empty() ? 0 : samples.back().codeBytes);
    code->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssDisc, 4));
    for (const CompilerCounters& sample : samples)
        code->addData(coordinate(sample.time), static_cast<double>(sample.codeBytes));
    chart.describePoints(code, [samples, isPlaced = scope.jvm->clock.isPlaced()](int index) {
        const CompilerCounters& sample = samples[static_cast<std::size_t>(index)];
        return ChartPoint{formatCount(sample.compilations) + " compilations and " + formatBytes(sample.codeBytes) +
                              " of code since the JVM started",
                          isPlaced ? report::Place{TimeRange{sample.time, sample.time}} : report::Place()};
    });
}

} // namespace

bool hasCompilerData(const Jvm& jvm)
{
    return jvm.recorded.compilations || jvm.recorded.deoptimizations || jvm.recorded.compilationFailures ||
           !jvm.compilerCounters.empty();
}

void plotCompiler(Chart& chart, const analysis::JvmScope& scope, const analysis::JitSummary& summary,
                  const std::vector<analysis::CompileBin>& activity)
{
    if (report::hasAllCompilations(summary.recorded) || summary.total.compilations > 0)
        plotCompileActivity(chart, scope, activity);
    else
        plotCompilerCounters(chart, scope);
    chart.showLegend();
    chart.replot(QCustomPlot::rpQueuedReplot);
}

} // namespace stallview::ui
