#include "core/trackers/mark_tracker.h"

#include "core/model/recordable.h"
#include "core/trackers/application_events.h"
#include "core/trackers/payload_fields.h"

namespace stallview::trackers {

void MarkTracker::subscribe(kernel::Subscription& events)
{
    const bool isApplication = areApplicationEvents(events);
    const PairTracker::Use use = m_pairs.useOf(events.type());
    if ((!isApplication && !areKernelEventsWithoutStates(events)) || use == PairTracker::Use::Always ||
        events.type().isSideband)
        return;
    // A kernel's events come in millions, and the Events panel has their fields.
    PayloadFields payload = isApplication ? PayloadFields(events, m_trace.words) : PayloadFields();
    payload.chooseLabel();
    const NameId name = m_trace.words.name(events.type().name);
    const kernel::EventOrigin* const origin = &events.origin();
    const bool needsContext = events.type().kind == kernel::EventKind::User && !origin->hasSwitches;
    const LaneOwners::Kind kind = isApplication ? LaneOwners::Kind::Marks : LaneOwners::Kind::KernelEvents;

    events.onEach([=, this, isSample = events.type().isSample](const kernel::TrackedEvent& event) {
        // These are of idle CPUs.
        if (isSample && !isThread(event.thread))
            return;
        if ((use == PairTracker::Use::OnThreads && isThread(event.thread)) || (!isApplication && origin->hasSwitches))
            return;
        m_lacksThreadContext |= needsContext && !isThread(event.thread);
        SpanLaneBuilder& lane = m_owners.laneFor(event, *origin, kind, name);
        m_fields.clear();
        payload.append(event, lane, m_fields);
        lane.add({{event.time, event.time}, name, Category::Mark}, m_fields);
    });
}

void MarkTracker::finish(Time /*end*/)
{
    if (m_lacksThreadContext)
        m_trace.diagnostics.push_back({Diagnostic::Kind::NotRecorded,
                                       "No vtid context: the threads of user-space events are unknown, and only those "
                                       "with an id field pair up into spans.",
                                       howToRecord({Recordable::UserThreads})});
}

} // namespace stallview::trackers
