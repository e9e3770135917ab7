#pragma once

#include "core/trackers/heap_tracker.h"
#include "core/trackers/stack_context_tracker.h"

namespace stallview::trackers {

/// The trackers of events that hold addresses of code.
class NativeTrackers {
public:
    NativeTrackers(kernel::LiveTrace& trace, std::shared_ptr<symbols::SymbolFiles> files)
        : m_files(files ? std::move(files) : std::make_shared<symbols::SymbolFiles>()), m_code(trace, *m_files),
          m_stacks(trace, m_code), m_calls(trace, m_code), m_heaps(trace, m_code, m_calls), m_report(trace, m_code)
    {
    }

private:
    /// Comes last, when all names have been asked for.
    class Report : public kernel::Tracker {
    public:
        Report(kernel::LiveTrace& trace, CodeTracker& code) : kernel::Tracker(trace), m_code(code) {}

        void subscribe(kernel::Subscription& /*events*/) override {}
        void finish(Time /*end*/) override { m_code.report(); }

    private:
        CodeTracker& m_code;
    };

    std::shared_ptr<symbols::SymbolFiles> m_files;
    CodeTracker m_code;
    /// It finishes first, since it may find that the kernel's symbols are wrong.
    StackContextTracker m_stacks;
    CallTracker m_calls;
    HeapTracker m_heaps;
    Report m_report;
};

} // namespace stallview::trackers
