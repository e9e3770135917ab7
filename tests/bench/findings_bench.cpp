#include "core/analysis/findings.h"
#include "tests/bench/bench.h"

namespace stallview::bench {
namespace {

void measureFindings(const QString& name, const Trace& trace, Duration target)
{
    report(name + ", findings", medianOf(3, [&] { analysis::findStalls(trace, trace.extent); }), target);
}

const Registration findingsBenchmarks("findings", [] {
    measureFindings("busy", *loaded(busyFolder()), 300ms);
    measureFindings("large", *loaded(largeFolder()), 2s);
});

} // namespace
} // namespace stallview::bench
