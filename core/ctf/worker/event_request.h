#pragma once

#include "core/model/event_record.h"

#include <vector>

namespace stallview::ctf {

/// Asks the workers for some events with their fields, instead of what the states need of all.
///
/// A wanted event has three texts: its fields, context and labels. Unwanted ones come too now and then, without
/// text, so that the merge and the watchdog see progress while nothing matches.
struct EventRequest {
    TimeRange range;
    EventFilter filter;
    FieldStyle style = FieldStyle::None;
    /// With a tid in the filter: when an event can be that thread's. Sorted and apart.
    std::vector<TimeRange> turns;
    /// Whether an event's context tells its thread, since there are no context switches.
    bool takesTidFromContext = false;

    bool needsFields() const { return style != FieldStyle::None || !filter.text.isEmpty(); }
};

} // namespace stallview::ctf
