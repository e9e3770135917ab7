#pragma once

#include "core/kernel/tracker.h"

namespace stallview::trackers {

/// Finds the lane for an event: one under its thread or, if that is not known, a row of its own name under its
/// process or host.
class LaneOwners {
public:
    /// Each thread has at most one lane of a kind.
    enum class Kind : std::uint8_t { Spans, Marks, SystemCalls, KernelEvents };

    explicit LaneOwners(kernel::LiveTrace& trace) : m_trace(trace) {}

    SpanLaneBuilder& laneFor(const kernel::TrackedEvent& event, const kernel::EventOrigin& origin, Kind kind,
                             NameId name);

private:
    SpanLaneBuilder& rowFor(const kernel::TrackedEvent& event, const kernel::EventOrigin& origin, Kind kind,
                            NameId name);

    kernel::LiveTrace& m_trace;
    /// By kind and thread.
    std::array<std::vector<SpanLaneBuilder*>, indexOf(Kind::KernelEvents) + 1> m_ofThreads;
    std::map<std::pair<HostId, Tid>, LaneGroupId> m_groups;
    std::map<std::tuple<LaneGroupId, Kind, NameId>, SpanLaneBuilder*> m_rows;
};

} // namespace stallview::trackers
