#pragma once

#include "core/trackers/call_tracker.h"
#include "core/trackers/losses.h"
#include "core/trackers/site_samples.h"

namespace stallview::trackers {

/// From LTTng's libc wrapper: each process's heap, its allocations, and those that it never freed.
class HeapTracker : public kernel::Tracker {
public:
    HeapTracker(kernel::LiveTrace& trace, CodeTracker& code, CallTracker& calls);

    void subscribe(kernel::Subscription& events) override;
    void noteGap(const kernel::EventGap& gap) override;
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

    Heap& heapOf(const kernel::TrackedEvent& event, bool hasFrees);
    void allocate(const kernel::TrackedEvent& event, Heap& heap, std::uint64_t pointer, std::uint64_t size,
                  symbols::CodeAddress caller);
    static void release(const kernel::TrackedEvent& event, Heap& heap, std::uint64_t pointer, bool isRealloc);

    CodeTracker& m_code;
    CallTracker& m_calls;
    std::map<std::pair<HostId, Tid>, Heap> m_heaps;
    LossesByHost m_losses;
    SiteSamples m_allocations{m_trace};
};

} // namespace stallview::trackers
