#include "core/analysis/comparison.h"
#include "tests/bench/bench.h"

namespace stallview::bench {
namespace {

void measureComparison(const QString& name, const TracePtr& trace, Duration target)
{
    const analysis::ComparedSide side{trace, trace->extent};
    report(name + ", compared with itself", medianOf(3, [&] { analysis::compare({side, side}); }), target);
}

const Registration compareBenchmarks("compare", [] {
    measureComparison("busy", loaded(busyFolder()), 500ms);
    measureComparison("large", loaded(largeFolder()), 1s);
});

} // namespace
} // namespace stallview::bench
