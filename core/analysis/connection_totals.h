#pragma once

#include "core/analysis/thread_choice.h"

#include <stop_token>

namespace stallview::analysis {

/// What one process sent and received on one connection.
struct ConnectionTotals {
    ConnectionId connection = ConnectionId::None;
    /// The process's main thread, and the thread that used the connection first in the range. Both may be Unknown.
    ThreadId process = ThreadId::Unknown;
    ThreadId thread = ThreadId::Unknown;
    /// By PacketDirection.
    std::array<std::int64_t, 2> bytes{};
    std::array<std::int64_t, 2> packets{};
    /// From its first packet in the range to its last.
    TimeRange range;
};

/// The most bytes first.
std::vector<ConnectionTotals> connectionTotals(const Trace& trace, TimeRange range, const ThreadChoice& threads,
                                               const std::stop_token& stop = {});

} // namespace stallview::analysis
