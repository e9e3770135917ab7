#include "core/analysis/findings.h"
#include "core/model/text.h"
#include "tests/bench/bench.h"
#include "tests/support/synthetic_trace.h"

#include <thread>

#include <malloc.h>

namespace stallview::bench {
namespace {

std::size_t heapBytes()
{
    const auto heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/// By how much the heap grows at most during the work.
std::size_t peakHeapOf(const std::function<void()>& work)
{
    const std::size_t before = heapBytes();
    std::size_t peak = before;
    {
        const std::jthread watcher([&](const std::stop_token& stop) {
            for (; !stop.stop_requested(); std::this_thread::sleep_for(100us))
                peak = std::max(peak, heapBytes());
        });
        work();
    }
    return peak - before;
}

void measureFindings(const QString& name, const Trace& trace, Duration target)
{
    report(name + ", findings", medianOf(3, [&] { analysis::findStalls(trace, trace.extent); }), target);
    const std::size_t peak = peakHeapOf([&] { analysis::findStalls(trace, trace.extent); });
    report("  their memory at its peak", formatBytes(qint64(peak)), counted(std::ssize(trace.threads), "thread"));
}

const Registration findingsBenchmarks("findings", [] {
    measureFindings("busy", *loaded(busyFolder()), 300ms);
    measureFindings("large", *loaded(largeFolder()), 400ms);
    // Large has more threads too, so these tell the events' part.
    for (const int turns : {250'000, 2'500'000}) {
        const Trace trace = test::syntheticTrace({.cpus = 4, .threads = 100, .turns = turns});
        measureFindings(counted(trace.events, "simulated event"), trace, 300ms);
    }
});

} // namespace
} // namespace stallview::bench
