#pragma once

#include "core/model/trace.h"
#include "ui/panels/parts/chart.h"
#include "ui/timeline/time_scale.h"

namespace stallview::ui {

/// A smaller share of unknown time is not worth a word.
inline constexpr double leastNamedUnknown = 0.0005;

/// Time per state in equal steps of a range.
struct CpuUse {
    /// With no time in any step. `cpuCount` is how many CPUs make 100 %.
    CpuUse(TimeRange range, std::int64_t cpuCount);

    void add(const Track& track);
    /// Of what all the CPUs could have done in the step.
    double share(std::size_t step, Duration part) const;

    Buckets steps;
    std::vector<StateTotals> time;
    std::int64_t cpus;
};

/// Charts CPU use, or the rate of events.
class UseChart : public Chart {
public:
    explicit UseChart(ViewState& view) : Chart(view, "CPU use") {}

    void plotUse(const QString& title, const CpuUse& use);
    void plotEventRate(const Trace& trace, TimeRange range);
    /// Only a title, which says why.
    void plotNothing(const QString& title, TimeRange range);

private:
    QCPGraph* addArea(QCPAxis* axis, const QBrush& brush);
    void finish(TimeRange range, Unit unit, double leastTop, double mostTop);
};

} // namespace stallview::ui
