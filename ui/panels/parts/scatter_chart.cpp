#include "ui/panels/parts/scatter_chart.h"

#include "core/analysis/length_bins.h"
#include "core/model/text.h"
#include "core/report/latency_tables.h"
#include "ui/theme.h"

#include <cmath>

namespace stallview::ui {

double decadeOf(Duration length)
{
    return length > 0ns ? std::log10(double(length.count())) : -1.0 / analysis::binsPerDecade;
}

QMap<double, QString> decadeLabels(int first, int last)
{
    constexpr int lastOfDuration = 18;
    static const QRegularExpression decimals(R"(\.0+)");
    QMap<double, QString> labels;
    for (int decade = std::max(first, 0); decade <= std::min(last, lastOfDuration); ++decade)
        labels[decade] = formatDuration(Duration(std::llround(std::pow(10.0, decade)))).remove(decimals);
    return labels;
}

ScatterChart::ScatterChart(ViewState& view, const QString& title) : Chart(view, title) {}

void ScatterChart::plot(const TracePtr& trace, TimeRange range, std::vector<analysis::LatencyCase> cases,
                        const analysis::LatencyStatistics& statistics, const QColor& color)
{
    // More than so many are drawn small and square, which is quick.
    constexpr std::size_t mostRoundDots = 3000;
    reset();
    setTimeAxis(range);
    // Room for the dots at the edges.
    xAxis->scaleRange(1.03);

    QVector<QCPGraphData> dots;
    for (const analysis::LatencyCase& one : cases)
        dots.append({coordinate(std::max(one.range.begin, range.begin)), decadeOf(one.range.length())});
    QCPGraph* graph = addGraph();
    graph->data()->set(dots, true);
    graph->setLineStyle(QCPGraph::lsNone);
    // It would drop dots that stand alone.
    graph->setAdaptiveSampling(false);
    const bool isCrowded = cases.size() > mostRoundDots;
    graph->setAntialiasedScatters(!isCrowded);
    graph->setScatterStyle(isCrowded ? QCPScatterStyle(QCPScatterStyle::ssSquare, color, color, 2)
                                     : QCPScatterStyle(QCPScatterStyle::ssDisc, withAlpha(color, 0.8), 3.5));
    describePoints(graph, [trace, cases = std::move(cases)](int index) {
        const analysis::LatencyCase& one = cases[static_cast<std::size_t>(index)];
        const QString where = one.cpu != CpuId::Unknown ? trace->cpuName(one.cpu) : trace->threadName(one.thread);
        return ChartPoint{formatDuration(one.range.length()) + '\n' + printable(where), report::placeOf(one)};
    });

    const double first = std::floor(decadeOf(statistics.min));
    const double last = std::max(first + 1, std::ceil(decadeOf(statistics.max)));
    setLabels(yAxis, decadeLabels(int(first), int(last)));
    const double margin = (last - first) * 0.04;
    yAxis->setRange(first - margin, last + margin);
    markPercentiles(statistics);
    replot(QCustomPlot::rpQueuedReplot);
}

/// They are the grid lines of the axis on the right, so a line is left out together with a label that has no room.
void ScatterChart::markPercentiles(const analysis::LatencyStatistics& statistics)
{
    yAxis2->setVisible(statistics.count > 1);
    yAxis2->setRange(yAxis->range());
    setLabels(yAxis2, {{decadeOf(statistics.p99), "p99"}, {decadeOf(statistics.p50), "p50"}});
    yAxis2->grid()->setVisible(statistics.count > 1);
    yAxis2->grid()->setLayer("axes");
    yAxis2->grid()->setPen(QPen(withAlpha(theme().text, 0.55), 1, Qt::DashLine));
}

} // namespace stallview::ui
