#include "core/model/text.h"
#include "tests/bench/bench.h"
#include "tests/support/test_data.h"

namespace stallview::bench {
namespace {

/// The way to a range leads through up to a whole packet for each CPU, so the place matters.
void measureCuts()
{
    const QString large = largeFolder();
    const Duration whole = timeOfColdLoad(large);
    const TracePtr trace = loaded(large);
    constexpr std::size_t places = 7;
    std::vector<Duration> cuts;
    std::vector<Duration> openings;
    for (std::size_t i = 1; i <= places; ++i) {
        const Time begin = trace->eventTimes[trace->eventTimes.size() * i / (places + 1)];
        const QString from = QString::number(toNs(begin));
        const QString to = QString::number(toNs(begin + 1s));
        const QTemporaryDir folder;
        const Duration cutting = timeOfStallview({"cut", "--from", from, "--to", to, "-o", folder.path(), large});
        cuts.push_back(cutting + timeOfStallview({"info", "--no-cache", folder.path()}));
        openings.push_back(timeOfStallview({"info", "--only", from + ',' + to, large}));
    }
    report("large: cutting one second and opening the cut, median", percentile(cuts, 0.5), whole / 10);
    report("large: cutting one second and opening the cut, worst", percentile(cuts, 1), whole / 10);
    report("large: opening only one second, worst", percentile(openings, 1), whole / 10);
}

void measureSecondOpening(const QString& name, const QString& archive)
{
    const Duration first = timeOfColdLoad(archive);
    report(name + ": second opening",
           formatDuration(medianOf(5,
                                   [&] {
                                       timeOfStallview({"info", archive});
                                   })),
           "first: " + formatDuration(first));
}

const Registration cutGroup("cut", measureCuts);
const Registration archiveGroup("archive", [] {
    measureSecondOpening("the sample, with JVM files", test::sourcePath("resources/jvm-g1.tar.xz"));
    measureSecondOpening("busy.tar.xz", test::referencePath("kernel/recorded/busy.tar.xz"));
});

} // namespace
} // namespace stallview::bench
