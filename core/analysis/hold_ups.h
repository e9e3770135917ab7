#pragma once

#include "core/analysis/charges.h"
#include "core/analysis/explanation.h"
#include "core/analysis/lock_holders.h"
#include "core/analysis/spans.h"
#include "core/model/jvm_events.h"

namespace stallview::analysis {

/// A stretch of a thread's time with one cause.
struct HoldUp {
    TimeRange range;
    Cause cause = Cause::Unknown;
    /// Who held the lock or the CPU, or who answered.
    ThreadId other = ThreadId::Unknown;
    /// As ChainLink::via.
    ThreadId via = ThreadId::Unknown;
    /// The system call or interrupt.
    NameId call = NameId::None;
    NameId file = NameId::None;
    std::optional<DiskId> disk;
    CpuId cpu = CpuId::Unknown;
    Unseen unseen = Unseen::Nothing;
    bool isInferred = false;
    /// The whole state of which it is a part.
    Interval state;
    /// For Network.
    ConnectionId connection = ConnectionId::None;
    /// For Gc.
    const JvmStop* stop = nullptr;
    /// The Java wait that it lies in, if any, and for a monitor the wait that names this stretch's owner.
    FoundSpan javaWait;
    FoundSpan javaHandOver;
};

/// Tells what held one thread. It is quickest when asked in time order.
class HoldUpReader {
public:
    HoldUpReader(const Trace& trace, ThreadId thread);

    /// Adds those of the range, in order and without a gap. It gives up and returns false once there are `limit`.
    bool read(TimeRange range, std::vector<HoldUp>& into, std::size_t limit);

private:
    /// A wait, from one of its pieces to the end of its last.
    struct Wait {
        TimeRange range;
        HoldUp holdUp;
        std::vector<LockTenure> tenures;
        /// When the question lay with a thread of another host, and which that was.
        PathStay elsewhere;
    };

    void readState(const Interval& interval);
    void readBlocked(const PathSegment& piece);
    Wait waitFrom(const PathSegment& first) const;
    HoldUp causeOfEnd(const PathSegment& last) const;
    Waker trustedWaker(const PathSegment& blocked) const;
    bool isHeldByStop(const PathSegment& piece) const;

    void add(HoldUp holdUp, TimeRange range);
    void addAround(const HoldUp& holdUp, TimeRange range, ThreadId awaited);

    const Trace& m_trace;
    ThreadId m_thread;
    /// The one whose stops stop the thread, or null.
    const Jvm* m_jvm = nullptr;
    bool m_seesTimers;
    Wait m_wait;
    /// The state that was read last, and its parts.
    Interval m_charged;
    std::vector<ChargedStretch> m_charges;

    // Of the read() under way.
    TimeRange m_range;
    Interval m_state;
    std::vector<HoldUp>* m_into = nullptr;
    std::size_t m_limit = 0;
};

} // namespace stallview::analysis
