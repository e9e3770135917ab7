#include "core/model/text.h"
#include "core/report/pause_tables.h"
#include "tests/bench/bench.h"
#include "tests/jvm/jvm_helpers.h"
#include "tests/support/synthetic_trace.h"

#include <QDateTime>
#include <QFile>
#include <QProcess>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QTimeZone>

#include <random>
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

struct CommandCost {
    Duration time{};
    std::int64_t peakMemory = 0;
};

/// From its start to its exit, with what it prints thrown away.
CommandCost costOfCommand(int runs, const QStringList& arguments)
{
    CommandCost cost;
    cost.time = medianOf(runs, [&] {
        QProcess process;
        process.setStandardOutputFile(QProcess::nullDevice());
        process.start(test::stallviewProgram(), arguments);
        while (process.state() != QProcess::NotRunning && !process.waitForFinished(2))
            cost.peakMemory = std::max(cost.peakMemory, anonymousMemoryNow(QString::number(process.processId())));
        if (process.error() == QProcess::FailedToStart || process.exitStatus() != QProcess::NormalExit ||
            process.exitCode() != 0)
            qFatal("stallview %s failed: %s", qPrintable(arguments[0]), process.readAllStandardError().constData());
    });
    return cost;
}

void measureAllocationFlameGraph(const QString& recording, std::optional<Duration> loop)
{
    const QTemporaryDir folder;
    const CommandCost cost = costOfCommand(5, {"stacks", "--kind", "alloc", "-o", folder.filePath("a.svg"), recording});
    report("Its allocation flame graph, as SVG", formatDuration(cost.time));
    reportAgainstLoop(cost.time, loop);
    report("  private memory at its peak", formatBytes(cost.peakMemory), "200 MB");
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

constexpr int manyStops = 1'000'000;

/// Young collections of random lengths, each with the line of its safepoint.
QByteArray logOfManyStops()
{
    std::mt19937 random(1);
    QByteArray log;
    Duration now = 1s;
    for (int gc = 0; gc < manyStops; ++gc) {
        const Duration pause(200'000 + random() % 9'000'000);
        const Duration total = pause + 50us;
        now += 20ms + total;
        const QByteArray stamp = '[' + QByteArray::number(toSeconds(now), 'f', 3) + "s][info]";
        log += stamp + "[gc] GC(" + QByteArray::number(gc) + ") Pause Young (Normal) (G1 Evacuation Pause) " +
               QByteArray::number(100 + gc % 200) + "M->20M(512M) " +
               QByteArray::number(toSeconds(pause) * 1000, 'f', 3) + "ms\n" + stamp +
               "[safepoint] Safepoint \"G1CollectForAllocation\", Time since last: 20000000 ns, Reaching safepoint: "
               "30000 ns, At safepoint: " +
               QByteArray::number(qint64{(total - 30us).count()}) +
               " ns, Total: " + QByteArray::number(qint64{total.count()}) + " ns\n";
    }
    return log;
}

void measureManyStops()
{
    const QTemporaryDir folder(QFileInfo(test::stallviewProgram()).path() + "/benchmark-log");
    const QString path = folder.filePath("gc.log");
    test::writeFile(path, logOfManyStops());
    for (const QString command : {"pauses --format table", "pauses --format csv", "pauses --format json", "findings"}) {
        const CommandCost cost = costOfCommand(1, command.split(' ') << path);
        report("A log of a million stops, " + command, formatDuration(cost.time) + ", " + formatBytes(cost.peakMemory),
               "5 s, 600 MB");
    }
}

/// No recording has that many, so the trace is simulated, and loading it is not counted.
void measureManyStopsWithCauses()
{
    Trace trace = test::syntheticTrace({.cpus = 4, .turns = 4 * manyStops});
    Jvm jvm = test::syntheticJvm(trace, manyStops, 0);
    while (jvm.threads.size() < 7)
        jvm.threads.push_back({.role = JvmRole::GcWorker, .kernelThread = static_cast<ThreadId>(jvm.threads.size())});
    std::mt19937 random(1);
    for (JvmStop& stop : jvm.stops) {
        stop.range.end += stop.range.length() * int(random() % 1000) / 500;
        stop.timeToSafepoint = stop.range.length() / 20;
    }
    trace.jvms = {std::make_shared<Jvm>(std::move(jvm))};
    QFile out(QProcess::nullDevice());
    if (!out.open(QIODevice::WriteOnly))
        qFatal("cannot open %s", qPrintable(out.fileName()));
    using enum report::Format;
    for (const auto& format : {std::pair("a table", Text), std::pair("CSV", Csv), std::pair("JSON", Json)}) {
        report(QString("A million stops in a kernel trace, with their causes, as ") + format.first,
               timeOf([&] { report::writePauses(out, format.second, trace, trace.extent); }), 5s);
    }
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
    measureManyStops();
    measureManyStopsWithCauses();
    measureClockFit("jvm-g1");
    measureClockFit("jvm-tsc");
});

} // namespace
} // namespace stallview::bench
