#include "core/analysis/totals.h"
#include "core/files/folders.h"
#include "core/load/state_cache.h"
#include "core/model/text.h"
#include "tests/bench/bench.h"
#include "tests/support/test_data.h"

#include <QDirIterator>
#include <QProcess>
#include <QRegularExpression>

#include <sys/resource.h>

namespace stallview::bench {
namespace {

void emptyCache()
{
    QDir(load::StateCache::folder()).removeRecursively();
}

/// Anonymous and shared memory, which unlike mapped files the kernel cannot take back.
qint64 privateBytesOfFamily(const QString& pid)
{
    const auto read = [](const QString& path) {
        QFile file(path);
        return file.open(QIODevice::ReadOnly) ? QString::fromLatin1(file.readAll()) : QString();
    };
    static const QRegularExpression sizes(R"(Rss(?:Anon|Shmem):\s+(\d+))");
    static const QRegularExpression parentLine(R"(PPid:\s+(\d+))");
    qint64 kilobytes = 0;
    for (const QString& each : QDir("/proc").entryList({"[0-9]*"}, QDir::Dirs)) {
        const QString status = each.toInt() >= pid.toInt() ? read("/proc/" + each + "/status") : QString();
        if (each != pid && parentLine.match(status).captured(1) != pid)
            continue;
        for (const QRegularExpressionMatch& size : sizes.globalMatch(status))
            kilobytes += size.captured(1).toLongLong();
    }
    return kilobytes << 10;
}

Duration cpuTime(int who)
{
    rusage usage{};
    getrusage(who, &usage);
    return std::chrono::seconds(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           std::chrono::microseconds(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

void measureSerialShare()
{
    emptyCache();
    const Duration ownBefore = cpuTime(RUSAGE_THREAD);
    const Duration allBefore = cpuTime(RUSAGE_SELF);
    const Duration workersBefore = cpuTime(RUSAGE_CHILDREN);
    loaded(busyFolder());
    const Duration states = cpuTime(RUSAGE_THREAD) - ownBefore;
    const Duration others = cpuTime(RUSAGE_SELF) - allBefore - states;
    const Duration decoding = cpuTime(RUSAGE_CHILDREN) - workersBefore;
    report("busy: CPU time of the workers", formatDuration(decoding));
    report("busy: CPU time of the thread that follows the states", formatDuration(states));
    report("busy: CPU time of the merge and of writing the cache", formatDuration(others));
    report("busy: serial part / one core's decoding", ratioOf(std::max(states, others), decoding), "target 0.15");
}

void measureCancel()
{
    emptyCache();
    const QString folder = largeFolder();
    // Late, when there is most to throw away.
    std::stop_source stop;
    std::chrono::steady_clock::time_point stoppedAt;
    const auto stopLate = [&](double done) {
        if (done > 0.9 && stop.request_stop())
            stoppedAt = std::chrono::steady_clock::now();
    };
    static_cast<void>(load::loadTrace({{folder}}, {stopLate}, stop.get_token()));
    report("large: cancel at nine tenths", std::chrono::steady_clock::now() - stoppedAt, 200ms);
}

/// One stream of the large trace, with the others left out: nothing to share out but its packets.
void measureLopsided()
{
    const QTemporaryDir folder;
    QDirIterator metadata(largeFolder(), {"metadata"}, QDir::Files, QDirIterator::Subdirectories);
    const QDir trace = metadata.nextFileInfo().dir();
    for (const QString& name : {QStringLiteral("metadata"), trace.entryList({"*_0"}).value(0)})
        QFile::link(trace.filePath(name), folder.filePath(name));
    const Duration alone = timeOfStallview({"info", "--no-cache", "--jobs", "1", folder.path()});
    const Duration shared = timeOfColdLoad(folder.path());
    report("a single stream of large: cold load", formatDuration(shared), "--jobs 1: " + formatDuration(alone));
    report("a single stream of large: private memory", formatBytes(peakMemoryOfColdLoad(folder.path())));
}

void measureLoading()
{
    std::vector<Duration> yardsticks;
    std::vector<Duration> loads;
    std::vector<Duration> findings;
    for (int run = 0; run < 11; ++run) {
        yardsticks.push_back(timeOfProgram("babeltrace2", {"-o", "dummy", busyFolder()}));
        loads.push_back(timeOfColdLoad(busyFolder()));
        emptyCache();
        findings.push_back(timeOfStallview({"findings", busyFolder()}));
    }
    const Duration yardstick = percentile(yardsticks, 0.5);
    const Duration busy = percentile(loads, 0.5);
    report("busy: cold load, cache written", formatDuration(busy),
           "babeltrace2 -o dummy: " + formatDuration(yardstick));
    report("busy: cold load / babeltrace2", ratioOf(busy, yardstick), "target 0.41, never above 0.50");
    report("busy: the same, up to printed findings", ratioOf(percentile(findings, 0.5), yardstick), "target 0.60");
    report("busy: cache size", formatBytes(files::sizeOfFolder(load::StateCache::folder())),
           "trace: " + formatBytes(files::sizeOfFolder(busyFolder())));
    report("busy: private memory, workers included", formatBytes(peakMemoryOfColdLoad(busyFolder())), "target 150 MB");
    measureSerialShare();

    report("large: private memory, workers included", formatBytes(peakMemoryOfColdLoad(largeFolder())),
           "target 400 MB");
    const Duration large = timeOfColdLoad(largeFolder());
    report("large: cold load, cache written", formatDuration(large), ratioOf(large, busy) + " times busy, target 11");
    report("large: cache size", formatBytes(files::sizeOfFolder(load::StateCache::folder())),
           "trace: " + formatBytes(files::sizeOfFolder(largeFolder())));
    report("large: reopening", medianOf(5, [] { timeOfStallview({"info", largeFolder()}); }), large / 100);

    const TracePtr trace = loaded(largeFolder());
    const TimeRange middle{trace->extent.begin + trace->extent.length() / 7,
                           trace->extent.end - trace->extent.length() / 5};
    report("large: totals of a range by thread and CPU", timeOf([&] {
               analysis::threadTotals(*trace, middle);
               analysis::cpuTotals(*trace, middle);
           }),
           50ms);
    measureCancel();
    measureLopsided();
}

const Registration loadGroup("load", measureLoading);

} // namespace

Duration timeOfColdLoad(const QString& folder)
{
    emptyCache();
    return timeOfStallview({"info", folder});
}

qint64 peakMemoryOfColdLoad(const QString& folder)
{
    emptyCache();
    QProcess process;
    process.start(test::stallviewProgram(), {"info", folder});
    qint64 peak = 0;
    while (process.state() != QProcess::NotRunning && !process.waitForFinished(30))
        peak = std::max(peak, privateBytesOfFamily(QString::number(process.processId())));
    return peak;
}

} // namespace stallview::bench
