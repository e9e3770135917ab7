#include "core/analysis/critical_path.h"
#include "core/analysis/pause_causes.h"
#include "core/model/text.h"
#include "core/report/latency_tables.h"
#include "tests/bench/bench.h"

namespace stallview::bench {
namespace {

/// The recording has no JVM, so its busiest threads stand in for one that is stopped all the time.
Trace withEndlessStops(Trace trace, int stops)
{
    constexpr std::size_t participants = 9;
    Jvm jvm;
    jvm.clock.method = ClockFit::Method::Threads;
    std::vector<ThreadId> threads;
    for (std::size_t i = 0; i < trace.threads.size(); ++i)
        threads.push_back(static_cast<ThreadId>(i));
    std::ranges::sort(threads, std::greater(),
                      [&](ThreadId id) { return trace.thread(id).states.intervalsAtMost(trace.extent); });
    for (std::size_t i = 0; i < std::min(participants, threads.size()); ++i)
        jvm.threads.push_back({.role = i == 0 ? JvmRole::VmThread : JvmRole::GcWorker, .kernelThread = threads[i]});
    const Duration step = trace.extent.length() / stops;
    for (int i = 0; i < stops; ++i) {
        const TimeRange range{trace.extent.begin + i * step, trace.extent.begin + (i + 1) * step};
        jvm.pauses.push_back({range, i, "Pause"});
        jvm.stops.push_back(
            {.range = range, .timeToSafepoint = step / 20, .firstPause = std::uint32_t(i), .pauseCount = 1});
    }
    trace.jvms = {std::make_shared<Jvm>(std::move(jvm))};
    return trace;
}

void measureAnalyses(const QString& name, const Trace& trace, Duration target)
{
    // The longest paths are those of threads that wait for others throughout.
    std::pair<std::int64_t, ThreadId> longest;
    for (std::size_t i = 0; i < trace.threads.size(); ++i) {
        const auto thread = static_cast<ThreadId>(i);
        if (trace.thread(thread).states.extent().length() * 2 > trace.extent.length())
            longest = std::max(longest, {analysis::summarisePath(trace, thread, trace.extent).segmentCount, thread});
    }
    report(name + ", longest critical path, " + formatCount(longest.first) + " segments",
           medianOf(3,
                    [&] {
                        analysis::summarisePath(trace, longest.second, trace.extent, {20'000, 2'000'000});
                    }),
           target);

    for (const analysis::LatencyKind kind : analysis::latencyKinds) {
        std::int64_t cases = 0;
        const Duration time =
            medianOf(3, [&] { cases = analysis::latencies(trace, kind, trace.extent, 100).all.count; });
        report(name + ", " + report::latencyKindName(kind) +
                   (kind == analysis::LatencyKind::SoftirqRaise ? " raise" : "") + " latency, " + formatCount(cases) +
                   " cases",
               time, target);
    }

    const Trace stopped = withEndlessStops(trace, 1000);
    report(name + ", causes of 1,000 stops that cover it",
           medianOf(3, [&] { analysis::stopCauses(stopped, trace.extent); }), target);
}

const Registration analysisBenchmarks("analysis", [] {
    measureAnalyses("busy", *loaded(busyFolder()), 300ms);
    measureAnalyses("large", *loaded(largeFolder()), 400ms);
});

} // namespace
} // namespace stallview::bench
