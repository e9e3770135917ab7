#pragma once

#include "core/trackers/lane_owners.h"
#include "core/trackers/span_queue.h"

namespace stallview::trackers {

/// Shows what programs write to trace_marker. Android's conventions make spans ("B|pid|name" and "E"), spans that
/// any thread may end ("S|pid|name|cookie" and "F|..."), counters ("C|pid|name|value") and marks ("I|pid|name").
/// Any other text is a mark.
class TraceMarkerTracker : public kernel::Tracker {
public:
    TraceMarkerTracker(kernel::LiveTrace& trace, LaneOwners& owners) : kernel::Tracker(trace), m_owners(owners) {}

    void subscribe(kernel::Subscription& events) override;
    void noteGap(const kernel::EventGap& gap) override;
    void finish(Time end) override;

private:
    struct AsyncLane {
        SpanQueue queue;
        /// By cookie.
        std::map<std::string, SpanQueue::Ticket, std::less<>> open;
    };
    /// A process and a name.
    using RowKey = std::pair<int, NameId>;

    /// False for a text that is to be a mark.
    bool follow(const kernel::TrackedEvent& event, std::string_view text);
    bool beginSpan(const kernel::TrackedEvent& event, std::string_view text);
    bool followAsync(const kernel::TrackedEvent& event, RowKey key, std::string_view cookie, bool begins);
    bool setCounter(const kernel::TrackedEvent& event, RowKey key, std::string_view value);
    void addMark(const kernel::TrackedEvent& event, std::string_view name, std::string_view text);
    /// Nothing past the limit.
    std::optional<LaneInfo> rowFor(HostId host, RowKey key, const QString& kind);
    void abandonSpans(Time time);

    LaneOwners& m_owners;
    const kernel::EventOrigin* m_origin = nullptr;
    std::map<ThreadId, SpanLaneBuilder*> m_spans;
    std::map<RowKey, AsyncLane> m_asyncLanes;
    std::map<RowKey, CounterLaneBuilder*> m_counters;
    std::map<int, LaneGroupId> m_groups;
    std::unordered_set<NameId> m_nesting;
    Time m_gapUntil;
    bool m_hasTooManyRows = false;
};

} // namespace stallview::trackers
