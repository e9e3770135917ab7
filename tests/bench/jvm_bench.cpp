#include "core/model/text.h"
#include "tests/bench/bench.h"
#include "tests/jvm/jvm_helpers.h"

#include <QDateTime>
#include <QFile>
#include <QProcess>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QTimeZone>

#include <thread>

namespace stallview::bench {
namespace {

std::int64_t anonymousMemoryNow(const QString& process = "self")
{
    // A process that has just ended has none.
    QFile file("/proc/" + process + "/status");
    const QByteArray status = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    if (!status.contains("RssAnon:"))
        return 0;
    return status.mid(status.indexOf("RssAnon:") + 8, 16).simplified().split(' ').front().toLongLong() << 10;
}

/// The JDK's own reader, timed inside its process.
std::optional<Duration> recordingFileLoop(const QString& recording)
{
    const QString java = QStandardPaths::findExecutable("java");
    const QTemporaryDir folder;
    test::writeFile(
        folder.filePath("Loop.java"),
        "class Loop { public static void main(String[] a) throws Exception { long start = System.nanoTime();"
        " try (var file = new jdk.jfr.consumer.RecordingFile(java.nio.file.Path.of(a[0]))) {"
        " while (file.hasMoreEvents()) file.readEvent(); } System.out.print(System.nanoTime() - start); } }");
    std::vector<Duration> runs;
    for (int run = 0; run < 3 && !java.isEmpty(); ++run)
        runs.emplace_back(test::runProgram(java, {folder.filePath("Loop.java"), recording}).out.toLongLong());
    return runs.empty() || runs.front() == 0ns ? std::nullopt : std::optional(percentile(runs, 0.5));
}

void reportAgainstLoop(Duration ours, std::optional<Duration> theirs)
{
    if (theirs)
        report("  against a RecordingFile loop",
               QString("%1 times as fast as %2")
                   .arg(toSeconds(*theirs) / toSeconds(ours), 0, 'f', 1)
                   .arg(formatDuration(*theirs)),
               "4 times");
}

/// The whole command, from its start to the saved picture.
void measureAllocationFlameGraph(const QString& recording, std::optional<Duration> loop)
{
    const QTemporaryDir folder;
    std::int64_t peak = 0;
    const Duration ours = medianOf(5, [&] {
        QProcess process;
        process.start(test::stallviewProgram(),
                      {"stacks", "--kind", "alloc", "-o", folder.filePath("a.svg"), recording});
        while (process.state() != QProcess::NotRunning && !process.waitForFinished(2))
            peak = std::max(peak, anonymousMemoryNow(QString::number(process.processId())));
        if (process.error() != QProcess::FailedToStart && process.exitStatus() == QProcess::NormalExit &&
            process.exitCode() == 0)
            return;
        qFatal("stallview stacks failed: %s", process.readAllStandardError().constData());
    });
    report("Its allocation flame graph, as SVG", formatDuration(ours));
    reportAgainstLoop(ours, loop);
    report("  private memory at its peak", formatBytes(peak), "200 MB");
}

void measureFlightRecording()
{
    const QString path = test::jvmReference("big/big-jdk21-g1.jfr");
    if (path.isEmpty())
        return report("70 MB flight recording", "needs the reference data");
    const std::int64_t before = anonymousMemoryNow();
    std::int64_t peak = before;
    {
        const std::jthread sampler([&](const std::stop_token& stop) {
            for (; !stop.stop_requested(); std::this_thread::sleep_for(1ms))
                peak = std::max(peak, anonymousMemoryNow());
        });
        test::withJvmFiles({path});
    }
    const Duration ours = medianOf(5, [&] { test::withJvmFiles({path}); });
    report("70 MB flight recording", formatDuration(ours));
    const std::optional<Duration> loop = recordingFileLoop(path);
    reportAgainstLoop(ours, loop);
    report("  private memory at its peak", formatBytes(peak), "150 MB");
    measureAllocationFlameGraph(path, loop);
}

/// Repeats the text for a collection every 50 ms. "@date", "@uptime", "@gc" and "@id" count up.
QByteArray longGcLog(const QByteArray& collection)
{
    constexpr qsizetype size = 100'000'000;
    const QByteArrayList parts = collection.split('@');
    QByteArray log;
    for (qint64 gc = 0, id = 0; log.size() < size; ++gc) {
        const QByteArray date = QDateTime::fromMSecsSinceEpoch(1'700'000'001'000 + gc * 50, QTimeZone::utc())
                                    .toString("yyyy-MM-ddThh:mm:ss.zzz")
                                    .toUtf8();
        const QByteArray uptime = QByteArray::number(1 + static_cast<double>(gc) * 0.05, 'f', 3);
        const qint64 cycle = id + 3;
        log += parts.front();
        for (const QByteArray& part : parts.mid(1)) {
            log += part.startsWith("date")     ? date + part.mid(4)
                   : part.startsWith("uptime") ? uptime + part.mid(6)
                   : part.startsWith("gc")     ? QByteArray::number(gc) + part.mid(2)
                   : part.startsWith("cycle")  ? QByteArray::number(cycle) + part.mid(5)
                                               : QByteArray::number(++id) + part.mid(2);
        }
    }
    return log;
}

/// The lines of the sample's tenth collection, as a pattern for longGcLog().
QByteArray unifiedPattern(const QString& wanted)
{
    QString pattern;
    for (QString line :
         QString(test::readFile(test::recording("jvm-g1") + "/gc.log")).split('\n').filter("GC(10)").filter(wanted)) {
        line.replace(0, line.indexOf("s]"), "[@date+0000][@uptime");
        pattern += line.replace("GC(10)", "GC(@gc)").replace("58.816ms", "5.816ms") + '\n';
    }
    return pattern.toUtf8();
}

/// The first scavenge of a real OpenJ9 log, likewise.
QByteArray verboseGcPattern()
{
    const QString path = test::jvmReference("public/openj9/verbosegc.230420.33424.txt.001");
    QString log = path.isEmpty() ? QString() : QString(test::readFile(path));
    log = log.mid(log.indexOf("<exclusive-start"));
    log.truncate(log.indexOf("<exclusive-start", 1));
    return log.remove('@')
        .replace(QRegularExpression(" id=\"\\d+"), " id=\"@id")
        .replace(QRegularExpression("contextid=\"[1-9]\\d*"), "contextid=\"@cycle")
        .replace(QRegularExpression("timestamp=\"[^\"]+"), "timestamp=\"@date")
        .replace(QRegularExpression("durationms=\"\\d+"), "durationms=\"5")
        .toUtf8();
}

void measureTextLog(const QString& name, const QByteArray& pattern)
{
    if (pattern.isEmpty())
        return report(name, "needs the reference data");
    const QTemporaryDir folder(QFileInfo(test::stallviewProgram()).path() + "/benchmark-log");
    const QString path = folder.filePath("gc.log");
    test::writeFile(path, longGcLog(pattern));
    std::size_t pauses = 0;
    const Duration time = medianOf(3, [&] { pauses = test::withJvmFiles({path}).jvms.front()->pauses.size(); });
    report(name + ", " + formatCount(static_cast<std::int64_t>(pauses)) + " pauses",
           QString("%1 MB/s").arg(static_cast<double>(QFileInfo(path).size()) / 1e6 / toSeconds(time), 0, 'f', 0),
           "100 MB/s");
}

void measureClockFit(const QString& name)
{
    const QString folder = test::recording(name);
    if (folder.isEmpty())
        return;
    const TracePtr kernel = loaded(folder + "/kernel");
    report("Read and fit the JVM of " + name, formatDuration(medianOf(3, [&] {
               test::withJvmFiles({folder + "/app.jfr", folder + "/gc.log"}, *kernel);
           })));
}

const Registration jvmBench("jvm", [] {
    measureFlightRecording();
    measureTextLog("Unified log, -Xlog:gc*", unifiedPattern("GC("));
    measureTextLog("Unified log, -Xlog:gc", unifiedPattern("58.816ms"));
    measureTextLog(
        "JDK 8 log",
        "@date+0000: @uptime: [GC (Allocation Failure) [PSYoungGen: 16384K->2487K(18944K)] 16384K->2487K(62976K), "
        "0.0093952 secs] [Times: user=0.01 sys=0.00, real=0.01 secs] \n");
    measureTextLog("OpenJ9 XML", verboseGcPattern());
    measureClockFit("jvm-g1");
    measureClockFit("jvm-tsc");
});

} // namespace
} // namespace stallview::bench
