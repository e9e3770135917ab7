#include "core/trackers/ros_callbacks.h"

namespace stallview::trackers {

void RosCallbacks::subscribe(kernel::Subscription& events)
{
    if (events.type().name != "ros2:rclcpp_callback_register")
        return;
    const kernel::FieldKey callback = events.integer(idField);
    const kernel::FieldKey symbol = events.text("symbol");
    const NameId name = m_trace.words.name("symbol");
    events.onEach([=, this](const kernel::TrackedEvent& event) {
        m_symbols[{event.host, event.pid, event.bits(callback)}] =
            Field::text(name, m_trace.words.name(event.text(symbol))).asLabel();
    });
}

Field RosCallbacks::symbolOf(const kernel::TrackedEvent& event, std::uint64_t callback) const
{
    const auto found = m_symbols.find({event.host, event.pid, callback});
    return found == m_symbols.end() ? Field() : found->second;
}

} // namespace stallview::trackers
