#include "core/trackers/mark_tracker.h"

namespace stallview::kernel {

void MarkTracker::subscribe(Subscription& events)
{
    if (events.type().kind != EventKind::User)
        return;
    const NameId name = m_trace.words.name(events.type().name);
    events.onEach([this, name](const TrackedEvent& event) { add(event.time, event.thread, name); });
}

void MarkTracker::add(Time time, ThreadId thread, NameId name)
{
    SpanLaneBuilder*& lane = m_byThread[thread];
    if (!lane && isThread(thread)) {
        lane = &m_trace.lanes.addSpans({"user/" + QString::number(valueOf(thread)), "User events", thread});
    } else if (!lane) {
        lane = &m_trace.lanes.addSpans({.key = "user/unknown",
                                        .title = "Of no known thread",
                                        .group = m_trace.lanes.addGroup({.key = "user", .title = "User events"})});
    }
    lane->add({{time, time}, name, Category::Mark});
}

} // namespace stallview::kernel
