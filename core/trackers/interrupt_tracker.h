#pragma once

#include "core/kernel/tracker.h"

#include <deque>

namespace stallview::trackers {

/// Gives each IRQ and softirq a lane, with a span for each time that a CPU served it. It follows what the states have
/// made of the events, and so decodes nothing.
class InterruptTracker : public kernel::Tracker {
public:
    using kernel::Tracker::Tracker;

    void subscribe(kernel::Subscription& events) override;
    void noteGap(const kernel::EventGap& gap) override;
    void finish(Time end) override;

private:
    struct Waiting {
        Span span;
        bool isOpen = true;
    };

    struct Source {
        SpanLaneBuilder* lane = nullptr;
        /// Several CPUs can serve it at once, and a lane takes spans in the order of their begin.
        std::deque<Waiting> waiting;
    };

    struct Served {
        Source* source;
        Waiting* span;
        State state;
        NameId name;
    };

    struct CpuState {
        NameId name = NameId::None;
        /// From the outermost in.
        std::vector<Served> served;
    };

    void follow(const kernel::TrackedEvent& event, bool isEntry);
    Source& sourceOf(HostId host, const kernel::Interrupt& interrupt);
    /// Without an end, all that is known is that it began.
    static void closeInnermost(CpuState& cpu, std::optional<Time> end);

    std::map<std::tuple<HostId, State, int, NameId>, Source> m_sources;
    /// By CpuId.
    std::vector<CpuState> m_cpus;
};

} // namespace stallview::trackers
