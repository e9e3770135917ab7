#pragma once

#include "core/trackers/site_samples.h"

namespace stallview::kernel {

/// Makes samples of LTTng's callstack-kernel and callstack-user contexts. An off-CPU sample has the time at which
/// its thread left the CPU, and weighs as much as the state that began then.
class StackContextTracker : public Tracker {
public:
    StackContextTracker(LiveTrace& trace, CodeTracker& code) : Tracker(trace), m_code(code) {}

    void subscribe(Subscription& events) override;
    void noteGap(const EventGap& /*gap*/) override { m_syscallStacks.clear(); }
    void finish(Time end) override;

private:
    struct StackKeys {
        FieldKey kernel = FieldKey::None;
        FieldKey user = FieldKey::None;
    };
    struct SyscallStack {
        SiteStack user = SiteStack::None;
        SiteStack whole = SiteStack::None;
    };

    void onSwitch(const TrackedEvent& event, StackKeys keys);
    SiteStack userStack(const TrackedEvent& event, FieldKey key);
    SiteStack withKernelStack(SiteStack user, const TrackedEvent& event, FieldKey key);
    /// From the innermost out.
    const std::vector<CodeAddress>& addresses(const TrackedEvent& event, FieldKey key);

    CodeTracker& m_code;
    SiteSamples m_switches{m_trace};
    SiteSamples m_ticks{m_trace};
    /// Of the threads that are in a system call.
    std::unordered_map<ThreadId, SyscallStack> m_syscallStacks;
    std::map<HostId, std::vector<CodeAddress>> m_firstSwitchStacks;
    std::vector<CodeAddress> m_addresses;

    /// What the origin that is being subscribed to has stacks on.
    bool m_syscallsHaveStacks = false;
    bool m_timerIrqsHaveStacks = false;
};

} // namespace stallview::kernel
