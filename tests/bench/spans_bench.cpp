#include "core/analysis/span_summary.h"
#include "core/model/java_events.h"
#include "core/model/text.h"
#include "tests/bench/bench.h"
#include "tests/support/span_trace.h"
#include "ui/panels/parts/scatter_chart.h"

#include <cmath>
#include <random>

namespace stallview::bench {
namespace {

constexpr int benchedSpans = 2'000'000;

/// Requests of four kinds on eight threads, with lengths spread over five decades.
TracePtr manyRequests()
{
    constexpr int threads = 8;
    constexpr Duration period = 100ms;
    test::SpanTraceBuilder builder;
    const NameId request = builder.name("request");
    const NameId id = builder.name("id");
    const NameId kind = builder.name("kind");
    const std::array kinds{builder.name("a"), builder.name("b"), builder.name("c"), builder.name("d")};
    std::mt19937_64 random(1);
    std::uniform_real_distribution<double> decade(3, 8);
    for (int tid = 1; tid <= threads; ++tid) {
        SpanLaneBuilder& lane = builder.lane(builder.thread(tid, "worker"));
        for (int i = 0; i < benchedSpans / threads; ++i) {
            const Time begin = test::SpanTraceBuilder::origin + i * period;
            lane.add({{begin, begin + Duration(std::llround(std::pow(10, decade(random))))}, request},
                     std::array{Field::integer(id, i), Field::text(kind, kinds.at(random() % kinds.size()))});
        }
    }
    return builder.finish(period * (benchedSpans / threads));
}

/// All are open at once, and they end in any order.
void measureDepths(int count, bool areOfVirtualThreads)
{
    test::SpanTraceBuilder builder;
    const NameId request = builder.name("request");
    const NameId owner = builder.name(areOfVirtualThreads ? QString(virtualThreadField) : "id");
    SpanLaneBuilder& lane = builder.lane(ThreadId::Unknown);
    std::mt19937_64 random(1);
    for (int i = 0; i < count; ++i) {
        const Time begin = test::SpanTraceBuilder::origin + i * 1us;
        lane.add({{begin, begin + 4s + Duration(random() % 500'000'000)}, request},
                 std::array{Field::integer(owner, i)});
    }
    const TracePtr trace = builder.finish(10s);
    const auto list = [&] {
        analysis::forEachSpanInOrder(*trace, {trace->extent}, [](const auto&, std::size_t) { return true; });
    };
    report(formatCount(count) + " open spans of " + (areOfVirtualThreads ? "virtual threads" : "one lane") +
               ", in order with their depths",
           medianOf(3, list), count * 2us);
}

const Registration spanBenchmarks("spans", [] {
    for (const int count : {100'000, 400'000}) {
        measureDepths(count, true);
        measureDepths(count, false);
    }
    const TracePtr trace = manyRequests();
    const analysis::SpanQuery query{trace->extent};
    const QString name = formatCount(benchedSpans) + " spans, ";
    analysis::SpanSummary summary;
    report(name + "split by a field", medianOf(3, [&] { analysis::summariseSpans(*trace, query, "kind"); }), 600ms);
    report(name + "summary", medianOf(3, [&] { summary = analysis::summariseSpans(*trace, query); }), 400ms);
    const analysis::SpanGroup& group = summary.groups.front();
    analysis::SpanGroupDetail detail;
    report(name + "scatter and slowest",
           medianOf(3, [&] { detail = analysis::spanGroupDetail(*trace, query, group.key, 200); }), 200ms);

    ui::ViewState view;
    view.setTrace(trace);
    ui::ScatterChart chart(view, "Spans");
    chart.plot(trace, query.range, detail.scatter, group.statistics, Qt::blue);
    report(name + "drawing " + counted(detail.scatter.size(), "dot"), medianOf(3, [&] { chart.toPixmap(600, 250); }),
           50ms);
});

} // namespace
} // namespace stallview::bench
