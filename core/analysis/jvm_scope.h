#pragma once

#include "core/model/jvm.h"
#include "core/model/trace.h"

namespace stallview::analysis {

/// A JVM, and the part of it that is asked about.
struct JvmScope {
    const Jvm* jvm = nullptr;
    TimeRange range;

    bool holds(TimeRange event) const { return event.overlaps(range) || range.contains(event.begin); }

    /// For events that may overlap each other.
    template <class Event, class Visit>
    void forEach(const std::vector<Event>& events, Visit visit) const
    {
        for (auto event = events.begin(); event != events.end() && event->range.begin < range.end; ++event) {
            if (holds(event->range))
                visit(*event);
        }
    }
};

/// The chosen JVM, or all. Those that do not fit a kernel trace are left out as long as others do.
std::vector<JvmScope> jvmScopes(const Trace& trace, TimeRange range, std::optional<std::size_t> chosen = std::nullopt);

} // namespace stallview::analysis
