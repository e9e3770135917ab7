#pragma once

#include "core/analysis/thread_filter.h"

namespace stallview::analysis {

/// The threads that pass the filter and, if one is given, have the tid.
struct ThreadChoice {
    ThreadFilter filter = ThreadFilter();
    std::optional<Tid> tid;

    bool isEveryThread() const { return filter.isEmpty() && !tid; }
    bool passes(const Trace& trace, ThreadId id) const
    {
        return (!tid || (isThread(id) && trace.thread(id).tid == *tid)) && filter.passes(trace, id);
    }
};

} // namespace stallview::analysis
