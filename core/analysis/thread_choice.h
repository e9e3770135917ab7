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

/// A choice's answers for one trace, at the cost of a look-up.
class ChosenThreads {
public:
    ChosenThreads(const Trace& trace, const ThreadChoice& choice)
        : m_takesAll(choice.isEveryThread()), m_passes(trace.threads.size(), m_takesAll)
    {
        for (std::size_t i = 0; !m_takesAll && i < m_passes.size(); ++i)
            m_passes[i] = choice.passes(trace, static_cast<ThreadId>(i));
    }

    /// What is no thread passes only where all were chosen.
    bool has(ThreadId id) const { return indexOf(id) < m_passes.size() ? m_passes[indexOf(id)] : m_takesAll; }

    void drop(ThreadId id)
    {
        if (indexOf(id) < m_passes.size())
            m_passes[indexOf(id)] = false;
    }

private:
    bool m_takesAll;
    std::vector<bool> m_passes;
};

} // namespace stallview::analysis
