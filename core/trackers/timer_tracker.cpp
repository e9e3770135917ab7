#include "core/trackers/timer_tracker.h"

namespace stallview::trackers {
namespace {

/// No kernel clock reads more, or less than zero. It keeps sums of times from overflowing.
bool isClockReading(Duration reading)
{
    return reading >= 0ns && reading < Duration::max() / 2;
}

} // namespace

void TimerTracker::subscribe(kernel::Subscription& events)
{
    const auto isStart = [](const kernel::EventType& type) {
        return type.kind == kernel::EventKind::Other && type.name.ends_with("hrtimer_start");
    };
    if (isStart(events.type())) {
        // The time that was asked for. "expires" adds the slack that the thread allows.
        const kernel::FieldKey due = events.integer("softexpires");
        const kernel::FieldKey timer = events.integer("hrtimer");
        events.onEach([=, this](const kernel::TrackedEvent& event) {
            if (event.has(timer) && event.has(due))
                start(event, event.bits(timer), Duration(event.integer(due)));
        });
    } else if (events.type().kind == kernel::EventKind::TimerEntry && std::ranges::any_of(events.siblings(), isStart)) {
        const kernel::FieldKey now = events.integer("now");
        const kernel::FieldKey timer = events.integer("hrtimer");
        events.onEach([=, this](const kernel::TrackedEvent& event) {
            if (event.has(timer) && event.has(now))
                expire(event, event.bits(timer), Duration(event.integer(now)));
        });
    }
}

/// A timer may have been set anew on any CPU meanwhile.
void TimerTracker::noteGap(const kernel::EventGap& gap)
{
    HostTimers& host = m_hosts[gap.host];
    host.set = {};
    host.gapUntil = std::max(host.gapUntil, gap.range.end);
}

void TimerTracker::start(const kernel::TrackedEvent& event, std::uint64_t timer, Duration due)
{
    HostTimers& host = m_hosts[event.host];
    // The kernel's own timers, such as the tick, wake threads too, but no thread waits for their time.
    const bool isOfThread = isThread(event.thread) && event.cpu != CpuId::Unknown && !event.isInInterrupt &&
                            !m_trace.cpus[indexOf(event.cpu)].isInTimer;
    if (isOfThread && event.time >= host.gapUntil && isClockReading(due))
        host.set[timer] = {event.time, due};
    else
        host.set.erase(timer);
}

void TimerTracker::expire(const kernel::TrackedEvent& event, std::uint64_t timer, Duration now)
{
    HostTimers& host = m_hosts[event.host];
    const auto set = host.set.extract(timer);
    if (event.cpu == CpuId::Unknown || !isClockReading(now))
        return;
    const Time zero = host.zeroOfClock(event.time, now);
    // Programs set a timer to a time long past in order to have it fire at once.
    if (set && set.mapped().due <= now)
        m_trace.cpus[indexOf(event.cpu)].timerDue = std::max(zero + set.mapped().due, set.mapped().setAt);
}

/// The kernel reads the clock once for all the timers of an interrupt, some time before it records each expiry. So
/// the earliest zero is the truest, as far as the clocks cannot have drifted apart since.
Time TimerTracker::HostTimers::zeroOfClock(Time time, Duration reading)
{
    constexpr Duration leastBetweenClocks = 100ms;
    // NTP slews a clock by at most one part in so many.
    constexpr int driftParts = 2000;
    // Each step of the real-time clock makes it look like another.
    constexpr std::size_t mostClocks = 8;

    const Time zero = time - reading;
    for (TimerClock& clock : clocks) {
        if (zero > clock.zero - leastBetweenClocks && zero < clock.zero + leastBetweenClocks) {
            clock = {std::min(zero, clock.zero + (time - clock.checkedAt) / driftParts), time};
            return clock.zero;
        }
    }
    if (clocks.size() == mostClocks)
        clocks.erase(std::ranges::min_element(clocks, {}, &TimerClock::checkedAt));
    clocks.push_back({zero, time});
    return zero;
}

} // namespace stallview::trackers
