#pragma once

#include "core/kernel/live_state.h"

namespace stallview::trackers {

/// Writes a lane of amounts that shows as a rate, such as bytes a second. It is zero where nothing was added since the
/// trace began, and unknown in gaps.
class RateCounter {
public:
    /// For a lane that is made late, call noteGap() with each gap so far.
    RateCounter(kernel::LiveTrace& trace, LaneInfo info, CounterStyle::Unit unit, Category category)
        : m_lane(&trace.lanes.addCounter(std::move(info), {unit, CounterStyle::Shape::Rate, category}))
    {
        m_lane->set(trace.begin, 0);
    }

    void add(Time time, double amount)
    {
        if (leaveGapBy(time))
            m_lane->set(time, amount);
    }

    void noteGap(TimeRange range)
    {
        if (leaveGapBy(range.begin))
            m_lane->set(range.begin, CounterPoint::unknown);
        m_gapUntil = std::max(m_gapUntil.value_or(range.end), range.end);
    }

    void finish(Time end) { add(end, 0); }

private:
    /// False while the gap lasts.
    bool leaveGapBy(Time time)
    {
        if (m_gapUntil && *m_gapUntil <= time)
            m_lane->set(*std::exchange(m_gapUntil, std::nullopt), 0);
        return !m_gapUntil;
    }

    CounterLaneBuilder* m_lane;
    std::optional<Time> m_gapUntil;
};

} // namespace stallview::trackers
