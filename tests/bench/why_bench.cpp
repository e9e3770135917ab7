#include "core/analysis/why.h"
#include "tests/bench/bench.h"

namespace stallview::bench {
namespace {

/// The threads with the most states, and those that wait longest for others, have the most to explain.
std::vector<ThreadId> hardestThreads(const Trace& trace)
{
    constexpr std::size_t ofEachKind = 10;
    std::vector<ThreadId> threads;
    for (std::size_t i = 0; i < trace.threads.size(); ++i) {
        if (trace.threads[i].hasStates())
            threads.push_back(static_cast<ThreadId>(i));
    }
    std::vector<ThreadId> hardest;
    const auto take = [&](auto measure) {
        std::ranges::sort(threads, std::greater(), [&](ThreadId id) { return measure(trace.thread(id).states); });
        std::copy_n(threads.begin(), std::min(ofEachKind, threads.size()), std::back_inserter(hardest));
    };
    take([&](const Track& states) { return states.intervalsAtMost(trace.extent); });
    take([&](const Track& states) { return states.totals(trace.extent)[State::WaitCpu]; });
    take([&](const Track& states) { return states.totals(trace.extent)[State::Blocked]; });
    return hardest;
}

void measureWhy(const QString& name, const Trace& trace)
{
    Duration slowest{};
    for (const ThreadId thread : hardestThreads(trace)) {
        for (const int part : {1, 10, 100}) {
            const TimeRange range{trace.extent.end - trace.extent.length() / part, trace.extent.end};
            slowest = std::max(slowest, medianOf(3, [&] { analysis::explain(trace, thread, range); }));
        }
    }
    report(name + ", the slowest why", slowest, 50ms);
}

const Registration whyBenchmarks("why", [] {
    measureWhy("busy", *loaded(busyFolder()));
    measureWhy("large", *loaded(largeFolder()));
});

} // namespace
} // namespace stallview::bench
