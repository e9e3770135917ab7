#include "core/jvm/logs/unstamped_stops.h"

#include <algorithm>
#include <utility>

namespace stallview::jvm {

void UnstampedStops::add(const StoppedTime& stop)
{
    m_waiting.push_back({std::exchange(m_ran, 0ns), stop});
}

template <class Gap>
void UnstampedStops::placeFrom(std::vector<JvmStop>& stops, Time time, Gap gapFor)
{
    for (const Waiting& waiting : m_waiting) {
        const Time begin = std::min(time + gapFor(waiting.ranBefore), Time(jvm_limits::latestTime));
        time = begin + waiting.stop.total;
        stops.push_back({{begin, time}, waiting.stop.reaching});
    }
    m_waiting.clear();
}

void UnstampedStops::placeBefore(std::vector<JvmStop>& stops, Time until)
{
    Duration ran = m_ran;
    Duration stopped{};
    for (const Waiting& waiting : m_waiting) {
        ran = std::min(ran + waiting.ranBefore, jvm_limits::latestTime / 4);
        stopped = std::min(stopped + waiting.stop.total, jvm_limits::latestTime / 4);
    }
    const Time from = stops.empty() ? until - stopped - ran : stops.back().range.end;
    const Duration room = std::max(0ns, until - from - stopped);
    const Duration evenGap = room / (std::ssize(m_waiting) + 1);
    placeFrom(stops, from, [&](Duration ranBefore) {
        if (ran == 0ns)
            return evenGap;
        const double share = static_cast<double>(ranBefore.count()) / static_cast<double>(ran.count());
        return std::chrono::round<Duration>(room * share);
    });
}

void UnstampedStops::addPlaced(std::vector<JvmStop>& stops, const StoppedTime& stop, Time end)
{
    if (!m_waiting.empty())
        placeBefore(stops, end - stop.total);
    m_ran = 0ns;
    stops.push_back({{end - stop.total, end}, stop.reaching});
}

void UnstampedStops::finish(std::vector<JvmStop>& stops, Time last)
{
    const bool knowsGaps = !m_waiting.empty() && m_waiting.back().ranBefore > 0ns;
    if (knowsGaps && !stops.empty())
        placeFrom(stops, stops.back().range.end, [](Duration ranBefore) { return ranBefore; });
    else
        placeBefore(stops, last);
}

} // namespace stallview::jvm
