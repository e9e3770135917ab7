#pragma once

#include "core/analysis/latency_tally.h"
#include "ui/panels/parts/chart.h"

namespace stallview::ui {

/// A dot for each case, at its begin and its length. The lengths are on a logarithmic axis.
class ScatterChart final : public Chart {
public:
    ScatterChart(ViewState& view, const QString& title);

    /// The cases come from a LatencyScatter of the range. Lines mark the median and 99th percentile of `statistics`.
    void plot(const TracePtr& trace, TimeRange range, std::vector<analysis::LatencyCase> cases,
              const analysis::LatencyStatistics& statistics, const QColor& color);

private:
    void markPercentiles(const analysis::LatencyStatistics& statistics);
};

/// A chart's axis of lengths counts decades from 1 ns. Zero lies just below.
double decadeOf(Duration length);
/// "1 µs", "10 µs" and so on.
QMap<double, QString> decadeLabels(int first, int last);

} // namespace stallview::ui
