#pragma once

#include "core/trackers/call_tracker.h"
#include "core/trackers/site_samples.h"

namespace stallview::kernel {

/// From LTTng's libc wrapper: each process's heap, its allocations, and those that it never freed.
class HeapTracker : public Tracker {
public:
    HeapTracker(LiveTrace& trace, CodeTracker& code, CallTracker& calls);

    void subscribe(Subscription& events) override;
    void noteGap(const EventGap& gap) override;
    void finish(Time end) override;

private:
    struct Block {
        SiteSample allocation;
        /// Whether the block before it at this address was not seen to be freed.
        bool displacedAnother = false;
    };
    struct Heap {
        /// Null where frees are not recorded.
        CounterLaneBuilder* bytes = nullptr;
        std::unordered_map<std::uint64_t, Block> blocks;
    };

    Heap& heapOf(const TrackedEvent& event, bool hasFrees);
    bool isInGap(const TrackedEvent& event) const;
    void allocate(const TrackedEvent& event, Heap& heap, std::uint64_t pointer, std::uint64_t size, CodeAddress caller);
    static void release(const TrackedEvent& event, Heap& heap, std::uint64_t pointer, bool isRealloc);

    CodeTracker& m_code;
    CallTracker& m_calls;
    std::map<std::pair<HostId, Tid>, Heap> m_heaps;
    std::map<HostId, Time> m_lostUntil;
    SiteSamples m_allocations{m_trace};
};

} // namespace stallview::kernel
