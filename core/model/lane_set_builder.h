#pragma once

#include "core/model/span_lane_builder.h"
#include "core/model/trace.h"

#include <deque>

namespace stallview {

/// The lanes that a reader or tracker writes. The builders that it hands out stay where they are.
class LaneSetBuilder {
public:
    explicit LaneSetBuilder(ChunkStore& store) : m_store(store) {}

    /// The id is for the lanes of this set only.
    LaneGroupId addGroup(LaneGroup group);
    /// The host's group for disks, network, memory and the like, made at the first call.
    LaneGroupId resourcesOf(HostId host);
    /// What the next lane's will be in a trace that has no others.
    LaneId nextId() const { return static_cast<LaneId>(m_lanes.size()); }
    SpanLaneBuilder& addSpans(LaneInfo info);
    CounterLaneBuilder& addCounter(LaneInfo info, CounterStyle style);

    /// Puts them behind the trace's own, and lists each with its thread or group.
    void appendTo(Trace& trace, Taking taking);

private:
    ChunkStore& m_store;
    std::vector<LaneGroup> m_groups;
    std::deque<std::pair<LaneInfo, std::variant<SpanLaneBuilder, CounterLaneBuilder>>> m_lanes;
};

} // namespace stallview
