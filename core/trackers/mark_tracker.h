#pragma once

#include "core/kernel/tracker.h"

#include <unordered_map>

namespace stallview::kernel {

/// Puts each user-space event on a lane under its thread, as an instant.
class MarkTracker : public Tracker {
public:
    using Tracker::Tracker;

    void subscribe(Subscription& events) override;

private:
    void add(Time time, ThreadId thread, NameId name);

    std::unordered_map<ThreadId, SpanLaneBuilder*> m_byThread;
};

} // namespace stallview::kernel
