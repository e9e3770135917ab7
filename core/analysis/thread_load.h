#pragma once

#include "core/model/trace.h"

#include <span>
#include <stop_token>

namespace stallview::analysis {

/// What some threads were doing in a stretch of time, as a mean number of threads.
struct ThreadLoad {
    static constexpr std::array states{State::Running, State::Syscall, State::Softirq, State::Irq, State::WaitCpu};
    /// The position for threads without states: their open outermost spans, less sleeps.
    static constexpr std::size_t inSpans = states.size();

    /// In the order of `states`, then inSpans.
    std::array<float, states.size() + 1> means{};
};

/// For each [edges[i], edges[i + 1]), exactly. The edges ascend about evenly. It reads every state in their range.
std::vector<ThreadLoad> threadLoads(const Trace& trace, std::span<const ThreadId> threads, std::span<const Time> edges,
                                    const std::stop_token& stop = {});

/// An upper bound on the states and spans that the threads have in the whole trace.
std::size_t itemsOfThreads(const Trace& trace, std::span<const ThreadId> threads);

/// Answers as threadLoads() does, but at a cost per edge, however many threads there are.
///
/// It keeps the loads in a grid of equal cells, one for some dozens of states. Stretches longer than a cell are read
/// from that, so their edges are right to within a cell. Shorter ones are read from the threads that are active there.
class ThreadLoadIndex {
public:
    /// Reads all the threads' states, on up to so many cores. Once stopped, it is of no use.
    ThreadLoadIndex(TracePtr trace, std::vector<ThreadId> threads, int cores = 1, const std::stop_token& stop = {});

    std::vector<ThreadLoad> loads(std::span<const Time> edges) const;

private:
    using Sums = std::array<double, ThreadLoad::inSpans + 1>;

    std::size_t pageAt(Time time) const;
    Sums sumsUntil(Time time) const;

    TracePtr m_trace;
    Duration m_cell{};
    Duration m_page{};
    /// Nanoseconds of threads' time before each edge of the grid.
    std::vector<Sums> m_before;
    /// The trace in equal pages, each with the threads that are active in it.
    std::vector<std::vector<ThreadId>> m_pages;
};

} // namespace stallview::analysis
