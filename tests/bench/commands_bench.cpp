#include "core/analysis/totals.h"
#include "core/model/text.h"
#include "tests/bench/bench.h"
#include "tests/support/random_schedule.h"
#include "tests/support/test_data.h"

#include <QTemporaryDir>

namespace stallview::bench {
namespace {

void measureCommandsOn(const QString& name, const QString& folder)
{
    report(name + ": info, not cached", formatDuration(timeOfStallview({"info", "--no-cache", folder})));
    const TracePtr trace = loaded(folder);
    timeOfStallview({"info", folder});
    const QString busiest =
        QString::number(valueOf(trace->thread(analysis::threadTotals(*trace, trace->extent).front().thread).tid));
    const QString middle = QString::number(toNs(trace->eventTimes[trace->eventTimes.size() / 2]));
    const QTemporaryDir pictures;
    QStringList lines{"info",
                      "threads",
                      "threads --format json",
                      "threads --by process",
                      "threads --by name",
                      "threads --by tree --filter tree:1",
                      "threads --by container",
                      "cpus",
                      "states --format csv --tid BUSIEST",
                      "path --format csv --tid BUSIEST",
                      "latency --kind wakeup",
                      "latency --kind syscall",
                      "events --limit 1000 --from MIDDLE",
                      "export -o FILE.png",
                      "export -o FILE.svg",
                      "export -o FILE.pdf"};
    if (!trace->jvms.empty())
        lines << "gc"
              << "jit"
              << "pauses";
    for (const QString& line : lines) {
        QStringList arguments = line.split(' ');
        arguments.replaceInStrings("BUSIEST", busiest)
            .replaceInStrings("MIDDLE", middle)
            .replaceInStrings("FILE", pictures.filePath("a"));
        report(name + ": " + line, formatDuration(timeOfStallview(arguments << folder)));
    }
}

void measureCommands()
{
    measureCommandsOn("sample", test::recording("jvm-g1"));
    measureCommandsOn("large", largeFolder());

    const QTemporaryDir folder;
    const test::ScheduleShape shape{.cpus = 256, .threads = 100'000, .steps = 3'000'000};
    test::CtfWriter writer({.cpus = shape.cpus});
    test::simulateSchedule(writer, shape, 1);
    writer.write(folder.path());
    measureCommandsOn("wide", folder.path());
}

const Registration commandsGroup("commands", measureCommands);

} // namespace
} // namespace stallview::bench
