#pragma once

#include "core/ctf/event_merger.h"
#include "core/kernel/trace_builder.h"

#include <deque>

namespace stallview::ctf {

/// Passes a merger's events on, and tells the builder where `lttng stop` and `lttng start` left a hole between two.
/// The packets alone do not show that: they also close when they are flushed, and a stop closes them late.
class StopFinder {
public:
    StopFinder(const Recording& recording, EventMerger& merger, kernel::TraceBuilder& builder);

    /// Call once for each source, in order.
    void addSource(const std::vector<kernel::EventType>& types);

    const MergedEvent* next()
    {
        const MergedEvent* item = m_ahead.empty() ? m_merger.next() : takeAhead();
        if (item) {
            Watch& watch = m_watches[item->source];
            if (item->event.time >= watch.nextSilenceEnd) [[unlikely]]
                item = judgeSilences(*item);
            watch.lastEventAt = item->event.time;
        }
        return item;
    }

    /// Of the events that next() has returned.
    std::optional<Time> lastEventOf(std::uint32_t source) const { return m_watches[source].lastEventAt; }

private:
    struct Watch {
        Time nextSilenceEnd = Time::max();
        std::optional<Time> lastEventAt;
        std::deque<TimeRange> silences;
        /// By event type.
        std::vector<kernel::EventKind> kinds;
        std::vector<bool> isStatedump;
        std::vector<bool> hasValues;
    };
    struct KeptEvent {
        kernel::Event event;
        std::string texts;
        std::uint32_t source = 0;
    };

    KeptEvent keep(const MergedEvent& item) const;
    const MergedEvent* takeAhead();
    const MergedEvent* judgeSilences(const MergedEvent& first);
    const MergedEvent* current();
    bool isStatedumpNext();

    const Recording& m_recording;
    EventMerger& m_merger;
    kernel::TraceBuilder& m_builder;
    std::vector<Watch> m_watches;
    /// The event last returned, if it had to be kept, and those that were read beyond it.
    KeptEvent m_current;
    MergedEvent m_returned;
    std::deque<KeptEvent> m_ahead;
};

} // namespace stallview::ctf
