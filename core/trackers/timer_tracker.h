#pragma once

#include "core/kernel/tracker.h"

#include <unordered_map>

namespace stallview::trackers {

/// Works out when each timer that a thread has set was due, and tells the CPU on which it expires. A wake-up from
/// that timer then gets a SchedMark of Kind::Due.
class TimerTracker : public kernel::Tracker {
public:
    using kernel::Tracker::Tracker;

    void subscribe(kernel::Subscription& events) override;
    void noteGap(const kernel::EventGap& gap) override;

private:
    /// A timer counts on the monotonic, real-time, boot or TAI clock, and the trace need use none of them.
    struct TimerClock {
        /// The trace's time when this clock read zero.
        Time zero;
        Time checkedAt;
    };

    struct SetTimer {
        Time setAt;
        /// On the timer's clock.
        Duration due;
    };

    struct HostTimers {
        /// By address.
        std::unordered_map<std::uint64_t, SetTimer> set;
        std::vector<TimerClock> clocks;
        Time gapUntil = Time::min();

        Time zeroOfClock(Time time, Duration reading);
    };

    void start(const kernel::TrackedEvent& event, std::uint64_t timer, Duration due);
    void expire(const kernel::TrackedEvent& event, std::uint64_t timer, Duration now);

    std::map<HostId, HostTimers> m_hosts;
};

} // namespace stallview::trackers
