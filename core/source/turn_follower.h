#pragma once

#include "core/kernel/event.h"
#include "core/model/event_record.h"
#include "core/model/trace.h"

#include <map>

namespace stallview::source {

/// Tells the CPU and thread of events that come in time order.
class TurnFollower {
public:
    TurnFollower(const Trace& trace, Time begin);

    /// The record must have its host.
    void locate(const kernel::Event& event, EventRecord& record);

private:
    const Trace& m_trace;
    /// By host.
    std::vector<std::vector<CpuId>> m_cpuByNumber;
    std::vector<std::size_t> m_nextTurn;
    /// Those that only contexts tell of. Unknown where several have the tid.
    std::map<std::pair<HostId, Tid>, ThreadId> m_threadsWithoutStates;
};

/// When the tid had a CPU within the range, with both ends of each turn. Sorted and apart.
std::vector<TimeRange> turnsOfTid(const Trace& trace, Tid tid, TimeRange range);

} // namespace stallview::source
