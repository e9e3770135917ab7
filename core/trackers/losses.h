#pragma once

#include "core/kernel/tracker.h"

#include <algorithm>

namespace stallview::trackers {

/// When some of one origin's events were lost, so far.
class Losses {
public:
    void add(const kernel::EventGap& gap)
    {
        appendJoined(m_ranges, gap.range);
        Time& until = m_untilByCpu.try_emplace(gap.cpu, gap.range.end).first->second;
        until = std::max(until, gap.range.end);
    }

    /// Where the last gap ends, which may lie ahead.
    Time until() const { return m_ranges.empty() ? Time::min() : m_ranges.back().end; }
    /// Likewise for the CPU with that number.
    Time untilOn(int cpu) const { return std::max(untilOnly(cpu), untilOnly(kernel::Event::absent)); }
    /// The first moment, from the time on, that lies in a gap.
    Time firstFrom(Time time) const { return firstMomentIn(m_ranges, time); }

private:
    Time untilOnly(int cpu) const
    {
        const auto found = m_untilByCpu.find(cpu);
        return found == m_untilByCpu.end() ? Time::min() : found->second;
    }

    std::vector<TimeRange> m_ranges;
    std::map<int, Time> m_untilByCpu;
};

/// Until when each host's events are being lost.
class LossesByHost {
public:
    void add(const kernel::EventGap& gap)
    {
        Time& until = m_until.try_emplace(gap.host, gap.range.end).first->second;
        until = std::max(until, gap.range.end);
    }

    bool isEmpty() const { return m_until.empty(); }

    bool isInGap(const kernel::TrackedEvent& event) const
    {
        const auto lost = m_until.find(event.host);
        return lost != m_until.end() && event.time < lost->second;
    }

private:
    std::map<HostId, Time> m_until;
};

} // namespace stallview::trackers
