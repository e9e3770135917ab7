#include "ui/panels/compare/change_chart.h"

#include "core/model/text.h"
#include "core/report/comparison_tables.h"
#include "ui/panels/compare/side.h"
#include "ui/panels/parts/scatter_chart.h"
#include "ui/theme.h"

#include <cmath>

namespace stallview::ui {
namespace {

QCPBars* addSideBars(Chart& chart, Side side, double width)
{
    auto* bars = new QCPBars(chart.xAxis, chart.yAxis);
    bars->setName({});
    bars->setPen(Qt::NoPen);
    bars->setBrush(withAlpha(sideColor(side), 0.6));
    bars->setWidth(width);
    return bars;
}

/// Powers of ten, and round lengths between them where the axis would else have too few labels.
QMap<double, QString> roundLengthLabels(const QCPRange& decades)
{
    const std::vector<int> factors = decades.size() > 2.5 ? std::vector{1}
                                     : decades.size() > 1 ? std::vector{1, 2, 5}
                                                          : std::vector{1, 2, 3, 4, 5, 6, 8};
    QMap<double, QString> labels;
    for (double decade = std::max(0.0, std::floor(decades.lower)); decade <= decades.upper; ++decade) {
        for (const int factor : factors) {
            const double place = decade + std::log10(factor);
            if (decades.contains(place))
                labels[place] = Chart::tickText(std::pow(10.0, decade - 9) * factor, Chart::Unit::Seconds);
        }
    }
    return labels;
}

/// As shares of each side's cases, since one side may have many more.
void plotDistributions(Chart& chart, const std::vector<analysis::SharedBin>& bins)
{
    constexpr double leastDecades = 0.6;
    const double width = decadeOf(bins.back().to) - decadeOf(bins.back().from);
    const auto middleOf = [width](const analysis::SharedBin& bin) { return decadeOf(bin.to) - width / 2; };
    analysis::BeforeAndAfter<std::int64_t> cases;
    for (const analysis::SharedBin& bin : bins) {
        cases.before += bin.count.before;
        cases.after += bin.count.after;
    }
    const auto shareIn = [&](const analysis::SharedBin& bin, Side side) {
        return double(sideOf(bin.count, side)) / double(std::max<std::int64_t>(1, sideOf(cases, side)));
    };
    double highest = 0;
    for (const analysis::SharedBin& bin : bins)
        highest = std::max({highest, shareIn(bin, Side::Before), shareIn(bin, Side::After)});
    for (const Side side : bothSides) {
        QCPBars* bars = addSideBars(chart, side, width * 0.92);
        bars->setName(sideTitle(side) + " (" + formatCount(sideOf(cases, side)) + ')');
        // One case among thousands may be the one that matters.
        for (const analysis::SharedBin& bin : bins)
            bars->addData(middleOf(bin), sideOf(bin.count, side) == 0 ? 0 : std::max(shareIn(bin, side), highest / 40));
        chart.describePoints(bars, [bins](int index) {
            const analysis::SharedBin& bin = bins[static_cast<std::size_t>(index)];
            return ChartPoint{formatDuration(bin.from) + " to " + formatDuration(bin.to) + '\n' +
                              formatCount(bin.count.before) + " before, " + formatCount(bin.count.after) + " after"};
        });
    }
    const QCPRange filled(middleOf(bins.front()) - width, middleOf(bins.back()) + width);
    chart.xAxis->setRange(filled.center(), std::max(filled.size(), leastDecades), Qt::AlignCenter);
    chart.setLabelsBelow(roundLengthLabels(chart.xAxis->range()));
    Chart::setUnit(chart.yAxis, Chart::Unit::Share);
    chart.yAxis->setRange(0, highest * 1.08);
}

void plotValues(Chart& chart, const analysis::Change& change)
{
    QMap<double, QString> labels;
    double highest = 0;
    for (const Side side : bothSides) {
        const std::optional<double> value = sideOf(change.sides, side).value;
        addSideBars(chart, side, 0.5)->addData(valueOf(side), value.value_or(0));
        labels[valueOf(side)] = sideTitle(side) + ": " + (value ? report::changeValueText(change.unit, value) : "none");
        highest = std::max(highest, value.value_or(0));
    }
    chart.xAxis->setRange(-0.6, 1.6);
    chart.setLabelsBelow(labels);
    Chart::setLabels(chart.yAxis, {});
    chart.yAxis->setRange(0, highest > 0 ? highest * 1.08 : 1);
}

} // namespace

void plotChange(Chart& chart, const analysis::Change& change)
{
    chart.reset();
    chart.setTitle(printable(change.name));
    if (change.distribution.empty())
        plotValues(chart, change);
    else
        plotDistributions(chart, change.distribution);
    chart.showLegend();
    chart.replot(QCustomPlot::rpQueuedReplot);
}

} // namespace stallview::ui
