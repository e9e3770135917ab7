#include "core/trackers/plot_tracker.h"

#include <algorithm>

namespace stallview::trackers {

PlotTracker::PlotTracker(kernel::LiveTrace& trace, const std::vector<PlottedField>& named) : kernel::Tracker(trace)
{
    for (const PlottedField& field : named) {
        if (std::ranges::find(m_plots, field, &Plot::named) == m_plots.end())
            m_plots.push_back({field});
    }
}

void PlotTracker::subscribe(kernel::Subscription& events)
{
    for (Plot& plot : m_plots) {
        if (plot.named.event.toStdString() != events.type().name)
            continue;
        plot.hasEvent = true;
        const std::string name = plot.named.field.toStdString();
        const kernel::FieldKey real = events.real(name);
        const kernel::FieldKey key = real != kernel::FieldKey::None ? real : events.integer(name);
        if (key == kernel::FieldKey::None)
            continue;
        plot.hasField = true;
        const kernel::EventField::Kind kind = events.fieldOf(key).kind;
        const bool isByProcess = events.type().kind == kernel::EventKind::User;
        const kernel::EventOrigin* const origin = &events.origin();
        events.onEach([=, this, &plot](const kernel::TrackedEvent& event) {
            if (!event.has(key))
                return;
            const double value = kind == kernel::EventField::Kind::Real     ? event.real(key)
                                 : kind == kernel::EventField::Kind::Signed ? static_cast<double>(event.integer(key))
                                                                            : static_cast<double>(event.bits(key));
            const Tid pid = isByProcess ? event.pid : Tid::Unknown;
            Counter& counter = plot.counters[{event.host, pid}];
            if (!counter.lane)
                counter = {&addCounter(plot.named, event.host, pid), origin};
            counter.lane->set(event.time, std::isfinite(value) ? value : CounterPoint::unknown);
        });
    }
}

CounterLaneBuilder& PlotTracker::addCounter(const PlottedField& named, HostId host, Tid pid)
{
    const QString groupKey = "plots/" + QString::number(valueOf(host));
    const auto [group, isNew] = m_groups.try_emplace(host);
    if (isNew)
        group->second = m_trace.lanes.addGroup({.key = groupKey, .title = "Plots", .host = host});
    const QString process = QString::number(valueOf(pid));
    return m_trace.lanes.addCounter(
        {.key = groupKey + '/' + named.text() + '/' + process,
         .title = named.field + " of " + named.event + (pid == Tid::Unknown ? QString() : " (" + process + ')'),
         .group = group->second,
         .content = LaneInfo::Content::Application},
        {});
}

void PlotTracker::noteGap(const kernel::EventGap& gap)
{
    for (const Plot& plot : m_plots) {
        for (const auto& [owner, counter] : plot.counters) {
            if (gap.origin ? gap.origin == counter.origin : gap.host == owner.first)
                counter.lane->set(gap.range.begin, CounterPoint::unknown);
        }
    }
}

void PlotTracker::finish(Time /*end*/)
{
    for (const Plot& plot : m_plots) {
        if (!plot.counters.empty())
            continue;
        const PlottedField& named = plot.named;
        const QString cause = plot.hasEvent && !plot.hasField ? named.event + " has no numeric field " + named.field
                                                              : "the trace has no event " + named.event;
        m_trace.diagnostics.push_back({Diagnostic::Kind::Skipped, named.text() + " is not plotted: " + cause + '.'});
    }
}

} // namespace stallview::trackers
