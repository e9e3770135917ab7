#pragma once

#include "core/kernel/tracker.h"
#include "core/trackers/rate_counter.h"

namespace stallview::trackers {

/// A rate of memory events among a host's resources. It has a lane from its first event on.
class HostRate {
public:
    HostRate(const char* key, const char* title) : m_key(key), m_title(title) {}

    /// `gaps` is the host's so far.
    void count(kernel::LiveTrace& trace, const kernel::TrackedEvent& event, const std::vector<TimeRange>& gaps)
    {
        if (!m_counter) {
            m_counter.emplace(trace,
                              LaneInfo{.key = QStringLiteral("memory/%1/").arg(valueOf(event.host)) + m_key,
                                       .title = m_title,
                                       .group = trace.lanes.resourcesOf(event.host)},
                              CounterStyle::Unit::Number, Category::Memory);
            for (const TimeRange gap : gaps)
                m_counter->noteGap(gap);
        }
        m_counter->add(event.time, 1);
    }

    void noteGap(TimeRange range)
    {
        if (m_counter)
            m_counter->noteGap(range);
    }

    void finish(Time end)
    {
        if (m_counter)
            m_counter->finish(end);
    }

private:
    const char* m_key;
    const char* m_title;
    std::optional<RateCounter> m_counter;
};

} // namespace stallview::trackers
