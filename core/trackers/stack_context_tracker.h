#pragma once

#include "core/trackers/site_samples.h"

namespace stallview::trackers {

/// Makes samples of LTTng's callstack-kernel and callstack-user contexts, and of perf's and ftrace's. An off-CPU sample
/// has the time at which its thread left the CPU, and weighs as much as the state that began then.
class StackContextTracker : public kernel::Tracker {
public:
    StackContextTracker(kernel::LiveTrace& trace, CodeTracker& code) : kernel::Tracker(trace), m_code(code) {}

    void subscribe(kernel::Subscription& events) override;
    void noteGap(const kernel::EventGap& /*gap*/) override { m_syscallStacks.clear(); }
    void finish(Time end) override;

private:
    struct StackKeys {
        kernel::FieldKey kernel = kernel::FieldKey::None;
        kernel::FieldKey user = kernel::FieldKey::None;
        /// In place of `kernel`, from ftrace.
        kernel::FieldKey functions = kernel::FieldKey::None;
    };
    struct SyscallStack {
        SiteStack user = SiteStack::None;
        SiteStack whole = SiteStack::None;
    };

    void onSwitch(const kernel::TrackedEvent& event, StackKeys keys);
    SiteStack userStack(const kernel::TrackedEvent& event, kernel::FieldKey key);
    SiteStack withKernelStack(SiteStack user, const kernel::TrackedEvent& event, StackKeys keys,
                              symbols::AddressRole top = symbols::AddressRole::Return);
    /// From the innermost out.
    const std::vector<symbols::CodeAddress>& addresses(const kernel::TrackedEvent& event, kernel::FieldKey key);

    CodeTracker& m_code;
    SiteSamples m_switches{m_trace};
    SiteSamples m_ticks{m_trace};
    /// Of the threads that are in a system call.
    std::unordered_map<ThreadId, SyscallStack> m_syscallStacks;
    /// Of each host with kernel stacks. Empty until a switch has one.
    std::map<HostId, std::vector<symbols::CodeAddress>> m_firstSwitchStacks;
    std::vector<symbols::CodeAddress> m_addresses;

    /// What the origin that is being subscribed to has stacks on.
    bool m_syscallsHaveStacks = false;
    bool m_timerIrqsHaveStacks = false;
    bool m_hasSamples = false;
};

} // namespace stallview::trackers
