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
    constexpr std::size_t crew = 9;
    Jvm jvm;
    jvm.clock.method = ClockFit::Method::Threads;
    std::vector<ThreadId> threads;
    for (std::size_t i = 0; i < trace.threads.size(); ++i)
        threads.push_back(static_cast<ThreadId>(i));
    std::ranges::sort(threads, std::greater(),
                      [&](ThreadId id) { return trace.thread(id).states.intervalsAtMost(trace.span); });
    for (std::size_t i = 0; i < std::min(crew, threads.size()); ++i)
        jvm.threads.push_back({.role = i == 0 ? JvmRole::VmThread : JvmRole::GcWorker, .kernelThread = threads[i]});
    const Duration step = trace.span.length() / stops;
    for (int i = 0; i < stops; ++i) {
        const TimeRange range{trace.span.begin + i * step, trace.span.begin + (i + 1) * step};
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
        if (trace.thread(thread).states.span().length() * 2 > trace.span.length())
            longest = std::max(longest, {summarisePath(trace, thread, trace.span).segmentCount, thread});
    }
    report(name + ", longest critical path, " + formatCount(longest.first) + " segments",
           medianOf(3,
                    [&] {
                        summarisePath(trace, longest.second, trace.span, {20'000, 2'000'000});
                    }),
           target);

    for (const LatencyKind kind : latencyKinds) {
        std::int64_t cases = 0;
        const Duration time = medianOf(3, [&] { cases = latencies(trace, kind, trace.span, 100).all.count; });
        report(name + ", " + latencyKindName(kind) + (kind == LatencyKind::SoftirqRaise ? " raise" : "") +
                   " latency, " + formatCount(cases) + " cases",
               time, target);
    }

    const Trace stopped = withEndlessStops(trace, 1000);
    report(name + ", causes of 1,000 stops that cover it", medianOf(3, [&] { stopCauses(stopped, trace.span); }),
           target);
}

const Registration analysisBenchmarks("analysis", [] {
    measureAnalyses("busy", *loaded(busyFolder()), 300ms);
    measureAnalyses("large", *loaded(largeFolder()), 3s);
});

} // namespace
} // namespace stallview::bench
