#include "core/model/text.h"
#include "tests/bench/bench.h"
#include "tests/support/test_data.h"

#include <QFileInfo>
#include <QTemporaryDir>

namespace stallview::bench {
namespace {

/// The whole command.
void measureReport(const QString& name, const QStringList& arguments, const QString& target = {})
{
    const QTemporaryDir folder;
    const QString page = folder.filePath("report.html");
    const Duration time = medianOf(3, [&] { timeOfStallview(QStringList{"report", "-o", page} + arguments); });
    report(name + ": report", formatDuration(time) + ", " + formatBytes(QFileInfo(page).size()), target);
}

QByteArray logOfAMillionPauses()
{
    QByteArray log = "[0.003s][info][gc] Using G1\n";
    for (int id = 0; id < 1'000'000; ++id) {
        log += QString::asprintf(
                   "[%.3fs][info][gc] GC(%d) Pause Young (Normal) (G1 Evacuation Pause) %dM->%dM(256M) %.3fms\n",
                   1 + id * 0.086, id, 120 + id % 61, 40 + id % 17, 2 + id % 997 * 0.01)
                   .toLatin1();
    }
    return log;
}

const Registration reportBenchmarks("report", [] {
    measureReport("sample, not cached", {"--no-cache", test::sourcePath("resources/jvm-g1.tar.xz")}, "2 s, 2 MB");
    measureReport("busy", {busyFolder()});
    measureReport("large", {largeFolder()});
    const QTemporaryDir folder;
    test::writeFile(folder.filePath("gc.log"), logOfAMillionPauses());
    measureReport("a million pauses", {folder.filePath("gc.log")});
});

} // namespace
} // namespace stallview::bench
