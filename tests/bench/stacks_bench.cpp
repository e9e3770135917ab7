#include "core/model/text.h"
#include "tests/bench/bench.h"
#include "tests/support/stack_traces.h"
#include "tests/support/synthetic_trace.h"
#include "ui/panels/stacks/flame_painter.h"

#include <random>

namespace stallview::bench {
namespace {

/// Random calls of 200 functions, so that the deeper stacks all differ.
TracePtr randomCalls(int calls)
{
    test::StackTraceBuilder builder(test::syntheticTrace({}));
    std::vector<NameId> functions(200);
    for (std::size_t i = 0; i < functions.size(); ++i)
        functions[i] = builder.name("shop.Order.step" + QString::number(i));
    SpanLaneBuilder& lane = builder.lane(ThreadId{0}, LaneInfo::Content::Calls);
    std::mt19937 random(1);
    for (Duration now{}; calls > 0 || !lane.openSpans().empty(); now += 100ns) {
        const std::size_t depth = lane.openSpans().size();
        if (calls > 0 && random() % 40 >= depth) {
            lane.begin({{builder.at(now), {}}, functions[(depth * 5 + random() % 2) % functions.size()]});
            --calls;
        } else {
            lane.end(builder.at(now));
        }
    }
    return builder.finish();
}

void measureFlameGraph()
{
    const TracePtr trace = randomCalls(2'000'000);
    const analysis::StackQuery query{{analysis::StackKind::Calls, SampleSet::Unit::Nanoseconds},
                                     {trace->extent.begin, trace->extent.begin + 1h}};
    std::shared_ptr<const analysis::CallTree> tree;
    const Duration building =
        timeOf([&] { tree = std::make_shared<const analysis::CallTree>(analysis::stackProfile(*trace, query).tree); });
    report("Call tree of 2 million calls, " + counted(tree->size(), "node"), formatDuration(building));

    const ui::FlameGraph graph(trace, query.measure, tree);
    ui::FlameSearch search;
    report("  a search", formatDuration(timeOf([&] { search = graph.search("step10"); })));
    QImage image(1600, 600, QImage::Format_RGB32);
    ui::TextCache texts;
    const ui::FlameScene scene{graph, search, ui::Theme::light(),
                               ui::FlameZoom::of(graph.node(analysis::CallTree::root)), image.rect()};
    const auto paint = [&] {
        ui::Canvas canvas(image, texts);
        ui::paintFlames(canvas, scene);
    };
    report("  a frame of its flame graph", medianOf(21, paint), 8ms);
}

const Registration stacksBench("stacks", measureFlameGraph);

} // namespace
} // namespace stallview::bench
