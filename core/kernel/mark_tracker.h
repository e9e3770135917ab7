#pragma once

#include "core/model/lane_set_builder.h"

#include <unordered_map>

namespace stallview::kernel {

/// Puts each user-space event on a lane under its thread, as an instant.
class MarkTracker {
public:
    explicit MarkTracker(LaneSetBuilder& lanes) : m_lanes(lanes) {}

    void add(Time time, ThreadId thread, NameId name);

private:
    LaneSetBuilder& m_lanes;
    std::unordered_map<ThreadId, SpanLaneBuilder*> m_byThread;
};

} // namespace stallview::kernel
