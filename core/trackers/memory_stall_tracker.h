#pragma once

#include "core/trackers/host_rate.h"

#include <unordered_map>

namespace stallview::trackers {

/// Counts page faults, and writes a lane of stalls for each thread that had major faults, reclaim or compaction.
///
/// No event says that a fault was major. It is one if the thread then sleeps uninterruptibly before its next system
/// call, unless a thread of its own process ends that sleep, as happens for the lock on their address space.
class MemoryStallTracker : public kernel::Tracker {
public:
    using kernel::Tracker::Tracker;

    void subscribe(kernel::Subscription& events) override;
    void noteGap(const kernel::EventGap& gap) override;
    void finish(Time end) override;

private:
    struct Stall {
        MemoryStall kind;
        Time since;
        /// False where its end need not come.
        bool isCertain = true;
    };

    struct ThreadState {
        enum class Fault : std::uint8_t { None, Taken, Major };

        /// Its last fault in user mode, until it makes a system call.
        Fault fault = Fault::None;
        std::optional<Stall> stall;
        SpanLaneBuilder* lane = nullptr;
    };

    struct Host {
        HostRate faults{"faults", "Page faults"};
        HostRate majorFaults{"faults/major", "Major faults"};
        std::vector<TimeRange> gaps;
        bool showsInterrupts = false;
        /// The threads that sleep in a fault.
        std::unordered_map<Tid, ThreadId> sleepers;
    };

    void subscribeToFaults(kernel::Subscription& events);
    void subscribeToStalls(kernel::Subscription& events);
    /// Null if the thread is not known, or events are being lost.
    ThreadState* stateOf(const kernel::TrackedEvent& event);
    void noteFault(const kernel::TrackedEvent& event, bool isInUserMode);
    void noteSwitch(const kernel::TrackedEvent& event);
    void endSleep(const kernel::TrackedEvent& event, Tid sleeper, bool namesWaker);
    void closeStall(ThreadId thread, Time end, Span::Ends extent);
    void interrupt(HostId host, Time time);

    std::unordered_map<ThreadId, ThreadState> m_threads;
    std::map<HostId, Host> m_hosts;
};

} // namespace stallview::trackers
