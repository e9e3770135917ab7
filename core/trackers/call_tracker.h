#pragma once

#include "core/trackers/code_tracker.h"
#include "core/trackers/losses.h"

namespace stallview::trackers {

/// Turns the events of LTTng's function tracing into a lane of nested calls under each thread.
class CallTracker : public kernel::Tracker {
public:
    CallTracker(kernel::LiveTrace& trace, CodeTracker& code);

    void subscribe(kernel::Subscription& events) override;
    void noteGap(const kernel::EventGap& gap) override;
    void finish(Time end) override;

    /// The traced calls that the thread is in now.
    SiteStack stackOf(ThreadId thread);

private:
    /// What an entry or exit says. The fast form has no return address, and no function on exits; those are zero.
    struct Call {
        symbols::CodeAddress function = 0;
        symbols::CodeAddress returnAddress = 0;
    };
    struct OpenCall : Call {
        symbols::SiteId site{};
        /// Made when it is first asked for.
        SiteStack stack = SiteStack::None;
    };
    struct ThreadCalls {
        SpanLaneBuilder* lane = nullptr;
        std::vector<OpenCall> open;
        /// Calls beyond the greatest depth, which are only counted.
        std::size_t tooDeep = 0;
        Time firstAt;
        Time lastAt;
        /// How many more calls may turn out to lie around everything so far. None can after lost events.
        int enclosingLeft = 0;
    };

    ThreadCalls* callsOf(const kernel::TrackedEvent& event);
    symbols::SiteId siteOf(const kernel::TrackedEvent& event, symbols::CodeAddress function);
    void enter(const kernel::TrackedEvent& event, Call call, bool hasExits);
    void leave(const kernel::TrackedEvent& event, Call call);
    void leaveUnentered(const kernel::TrackedEvent& event, ThreadCalls& calls, Call call);
    std::size_t depthOfCaller(const kernel::TrackedEvent& event, const ThreadCalls& calls,
                              symbols::CodeAddress returnAddress);
    /// Ends the calls beyond the depth, whose exits will not come.
    static void abandon(ThreadCalls& calls, std::size_t depth, Time knownUntil);

    CodeTracker& m_code;
    /// By ThreadId.
    std::vector<ThreadCalls> m_threads;
    LossesByHost m_losses;
    std::uint64_t m_withoutThread = 0;
    std::uint64_t m_tooDeep = 0;
};

} // namespace stallview::trackers
