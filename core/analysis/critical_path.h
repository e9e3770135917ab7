#pragma once

#include "core/model/trace.h"

#include <functional>
#include <stop_token>

namespace stallview::analysis {

/// A stretch of one thread's time in one state.
struct PathSegment {
    TimeRange range;
    ThreadId thread = ThreadId::Unknown;
    Label label;
    /// For Blocked: the file of the open system call, and the wake-up that ended it, where the trace tells.
    NameId file = NameId::None;
    const SchedMark* wake = nullptr;
    /// For a wake-up by the network: the packet, where the trace tells.
    const PacketWake* packet = nullptr;

    State state() const { return label.state(); }
};

/// The part of the thread's interval that lies in the range.
PathSegment segmentOf(const Trace& trace, ThreadId thread, const Interval& interval, TimeRange range);

/// The packet from another open host that ended the wait, or null. Its sender is Unknown if the kernel sent it.
const PacketTransfer* transferThatEnded(const Trace& trace, const PathSegment& segment);

/// Visits, in time order and without a gap, what the thread waited for while it lived in the range: its own states,
/// but wherever it was blocked until another thread woke it, that thread's path. `follows` may rule out wakers.
/// Where an interrupt's thread passed the wake-up on, the path ends with that thread's last wait for a CPU and run.
/// Where a thread of another host sent the packet that woke it, the path is that thread's until the packet is sent.
/// The path of a part of a range is that part of the range's path.
void walkCriticalPath(const Trace& trace, ThreadId thread, TimeRange range,
                      const std::function<void(const PathSegment&)>& visit, const std::stop_token& stop = {},
                      const std::function<bool(ThreadId)>& follows = {});

/// The path's time in one state of one thread. Blocked time is kept apart by what ended it.
struct PathTotal {
    Duration time{};
    std::int64_t segments = 0;
    PathSegment longest;
};

/// A stretch for which the path stays with one thread.
struct PathStay {
    ThreadId thread = ThreadId::Unknown;
    TimeRange range;
};

struct PathLimits {
    std::size_t segments = 0;
    std::size_t stays = 0;
};

/// A path of any length, in bounded memory.
struct PathSummary {
    TimeRange range;
    std::int64_t segmentCount = 0;
    /// Largest first.
    std::vector<PathTotal> totals;
    /// Those on the path, the one with the most time first.
    std::vector<ThreadId> threads;
    /// The longest, up to the limit, in time order.
    std::vector<PathSegment> segments;
    /// The first, up to the limit.
    std::vector<PathStay> stays;
};

PathSummary summarisePath(const Trace& trace, ThreadId thread, TimeRange range, PathLimits limits = {},
                          const std::stop_token& stop = {});

} // namespace stallview::analysis
