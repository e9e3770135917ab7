#pragma once

#include "core/kernel/tracker.h"

namespace stallview::trackers {

/// Knows the symbols under which ROS 2 nodes registered their callbacks.
class RosCallbacks : public kernel::Tracker {
public:
    static constexpr std::string_view spanName = "ros2:callback";
    static constexpr std::string_view idField = "callback";

    using kernel::Tracker::Tracker;

    void subscribe(kernel::Subscription& events) override;

    /// The label for a span. Absent if the callback was registered before tracing began.
    Field symbolOf(const kernel::TrackedEvent& event, std::uint64_t callback) const;

private:
    std::map<std::tuple<HostId, Tid, std::uint64_t>, Field> m_symbols;
};

} // namespace stallview::trackers
