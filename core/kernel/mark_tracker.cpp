#include "core/kernel/mark_tracker.h"

namespace stallview::kernel {

void MarkTracker::add(Time time, ThreadId thread, NameId name)
{
    SpanLaneBuilder*& lane = m_byThread[thread];
    if (!lane && isThread(thread)) {
        lane = &m_lanes.addSpans({"user/" + QString::number(valueOf(thread)), "User events", thread});
    } else if (!lane) {
        lane = &m_lanes.addSpans({.key = "user/unknown",
                                  .title = "Of no known thread",
                                  .group = m_lanes.addGroup({.key = "user", .title = "User events"})});
    }
    lane->add({{time, time}, name, Category::Mark});
}

} // namespace stallview::kernel
