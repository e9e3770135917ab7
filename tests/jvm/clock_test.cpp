#include "core/analysis/pause_causes.h"
#include "core/jvm/jfr/chunk.h"
#include "tests/jvm/jvm_helpers.h"
#include "tests/support/test_registry.h"

#include <QDateTime>
#include <QRegularExpression>
#include <QTimeZone>
#include <QtEndian>

using namespace stallview;
using namespace stallview::test;

namespace {

/// It was recorded by perf, on a clock that is not the time of day.
const QString perfRecordingName = "jvm-perf";

const Trace& kernelOnly(const QString& name)
{
    static std::map<QString, TracePtr> traces;
    if (!traces[name])
        traces[name] = test::load({recording(name) + (name == perfRecordingName ? "/perf.data" : "/kernel")});
    return *traces[name];
}

const Trace& withBothFiles(const QString& name)
{
    static std::map<QString, Trace> traces;
    if (!traces.contains(name))
        traces[name] = withJvmFiles({recording(name) + "/app.jfr", recording(name) + "/gc.log"}, kernelOnly(name));
    return traces[name];
}

/// What the kernel trace adds to the monotonic clock, by its own metadata. For perf the truth is known to 22 µs.
Duration monotonicOffsetOf(const QString& name)
{
    if (name == perfRecordingName) {
        const QRegularExpressionMatch bounds = QRegularExpression(R"(lies between (\d+) and (\d+))")
                                                   .match(QString::fromUtf8(readFile(recording(name) + "/truth.txt")));
        return -Duration(bounds.captured(1).toLongLong() + bounds.captured(2).toLongLong()) / 2;
    }
    const QString metadata = QString::fromLatin1(readFile(recording(name) + "/kernel/metadata"));
    return Duration(QRegularExpression(R"(\boffset = (\d+);)").match(metadata).captured(1).toLongLong());
}

struct ClockProbe {
    Time recorded;
    /// The workload read the true clock just before and just after.
    TimeRange truth;
};

std::vector<ClockProbe> clockProbesOf(const QString& name)
{
    const QByteArray content = readFile(recording(name) + "/app.jfr");
    const jvm::FileBytes bytes =
        std::as_bytes(std::span(content.constData(), static_cast<std::size_t>(content.size())));
    const jvm::JfrHeader header = jvm::JfrHeader::parse(bytes).value_or(jvm::JfrHeader());
    jvm::JfrChunk chunk(bytes, header, nullptr);
    std::vector<const jvm::JfrType*> wanted;
    for (const auto& entry : *chunk.types()) {
        if (entry.second.name == "demo.ClockProbe")
            wanted.push_back(&entry.second);
    }
    const Time zero(monotonicOffsetOf(name));
    std::vector<ClockProbe> probes;
    for (const jvm::JfrRecord& record : chunk.scan(wanted)) {
        jvm::JfrObject probe;
        chunk.locate(record, probe);
        const auto ticks = static_cast<double>(probe.integer("startTime").value_or(0) - header.startTicks);
        probes.push_back(
            {header.start + Duration(std::llround(ticks * 1e9 / static_cast<double>(header.ticksPerSecond))),
             {zero + Duration(probe.integer("monoBefore").value_or(0)),
              zero + Duration(probe.integer("monoAfter").value_or(0))}});
    }
    return probes;
}

enum class LogForm : std::uint8_t { AsRecorded, UptimeOnly, UptimeAndPausesOnly, TimeOfDayOnly, ZonelessXml };

/// The JVM's pauses as OpenJ9 would log them in Kathmandu.
QByteArray asVerboseGc(const Jvm& jvm)
{
    QByteArray xml = "<verbosegc xmlns=\"http://www.ibm.com/j9/verbosegc\">\n";
    int id = 1;
    for (const GcPause& pause : jvm.pauses) {
        const QDateTime end =
            QDateTime::fromMSecsSinceEpoch(toNs(pause.range.end + 5h + 45min) / 1'000'000, QTimeZone::utc());
        xml += QString("<exclusive-end id=\"%1\" timestamp=\"%2\" durationms=\"%3\" />\n")
                   .arg(id++)
                   .arg(end.toString("yyyy-MM-ddThh:mm:ss.zzz"))
                   .arg(toSeconds(pause.range.length()) * 1000, 0, 'f', 3)
                   .toUtf8();
    }
    return xml;
}

QByteArray logOf(const QString& name, LogForm form)
{
    const QString path = recording(name) + "/gc.log";
    if (form == LogForm::ZonelessXml)
        return asVerboseGc(*withJvmFiles({path}).jvms.front());
    QString log = QString::fromUtf8(readFile(path));
    const QRegularExpression decorators(R"(^(\[[^\]]+\])(\[[^\]]+\])\[\d+\]\[\d+\])",
                                        QRegularExpression::MultilineOption);
    if (form != LogForm::AsRecorded)
        log.replace(decorators, form == LogForm::TimeOfDayOnly ? "\\1" : "\\2");
    if (form == LogForm::UptimeAndPausesOnly)
        log.remove(QRegularExpression(R"(^.*\[safepoint.*\n)", QRegularExpression::MultilineOption));
    return log.toUtf8();
}

/// The kernel trace with the thread names that OpenJ9 would give, which has no VM Thread.
Trace traceFor(const QString& name, LogForm form)
{
    Trace trace = kernelOnly(name);
    for (Thread& thread : trace.threads) {
        if (form == LogForm::ZonelessXml)
            thread.name = thread.name == "VM Thread"            ? "main"
                          : thread.name.startsWith("GC Thread") ? "GC Worker"
                                                                : thread.name;
    }
    return trace;
}

/// A stretch of the kernel trace, as if its clock did not tell the time of day.
Trace withoutTimeOfDay(const QString& name, Duration from = 0s, Duration length = 1h)
{
    Trace trace = kernelOnly(name);
    trace.clock = TraceClock::SinceBoot;
    trace.extent = trace.extent.clippedTo({trace.extent.begin + from, trace.extent.begin + from + length});
    return trace;
}

/// The flight recording with its time of day a year out.
QByteArray flightOfNextYear(const QString& name)
{
    constexpr qsizetype startTimeAt = 32;
    QByteArray flight = readFile(recording(name) + "/app.jfr");
    qToBigEndian(qFromBigEndian<qint64>(flight.constData() + startTimeAt) + Duration(365 * 24h).count(),
                 flight.data() + startTimeAt);
    return flight;
}

const QStringList jvmRecordingNames{"jvm-g1",     "jvm-pidns",   "jvm-tsc",         "cause-io",
                                    "cause-none", "cause-quota", "cause-safepoint", "cause-stacked"};

} // namespace

Q_DECLARE_METATYPE(LogForm)

class JvmClockTest : public QObject {
    Q_OBJECT

    static void addLogRows()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<LogForm>("form");
        const std::array forms{"as recorded", "uptime only", "uptime and pauses only", "time of day only",
                               "zoneless XML"};
        for (const QString& name : jvmRecordingNames) {
            for (std::size_t form = 0; form < forms.size(); ++form)
                QTest::addRow("%s, %s", qPrintable(name), forms.at(form)) << name << static_cast<LogForm>(form);
        }
    }

private slots:
    void flightRecordingMeetsTheTrueClock_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<int>("limitUs");
        for (const QString& name : jvmRecordingNames)
            QTest::addRow("%s", qPrintable(name)) << name << (name == "jvm-tsc" ? 200 : 50);
        QTest::addRow("%s", qPrintable(perfRecordingName)) << perfRecordingName << 78;
    }
    void flightRecordingMeetsTheTrueClock()
    {
        QFETCH(QString, name);
        QFETCH(int, limitUs);
        SKIP_WITHOUT(recording(name));
        const Trace& trace = withBothFiles(name);
        QCOMPARE(trace.jvms.size(), 1U);
        QCOMPARE(brokenPromiseOf(*trace.jvms.front()), "");
        const ClockFit& clock = trace.jvms.front()->clock;
        QCOMPARE(clockMethodName(clock.method), "threads");
        const bool isPerf = name == perfRecordingName;
        QVERIFY(isPerf || (clock.rate != 0) == (name == "jvm-tsc"));

        Duration worst{};
        int sharpProbes = 0;
        for (const ClockProbe& probe : clockProbesOf(name)) {
            const Time placed = probe.recorded + clock.shiftAt(probe.recorded);
            // Only a probe whose two readings are close tells the error, and for it the further reading counts.
            if (probe.truth.length() < limitUs * 1us / 5 && (clock.rate == 0 || trace.extent.contains(placed))) {
                worst = std::max({worst, placed - probe.truth.begin, probe.truth.end - placed});
                QVERIFY(std::max(probe.truth.begin - placed, placed - probe.truth.end) - (isPerf ? 22us : 0us) <=
                        clock.uncertainty);
                ++sharpProbes;
            }
        }
        qInfo("error at most %.1f us by %d probes, stated %.1f us", toSeconds(worst) * 1e6, sharpProbes,
              nsOf(clock.uncertainty) / 1e3);
        QVERIFY(sharpProbes >= 5);
        QVERIFY(worst < limitUs * 1us);
    }

    void threadsGetNamesAndRoles()
    {
        const Trace trace = withJvmFiles({recording("jvm-g1") + "/app.jfr"}, kernelOnly("jvm-g1"));
        const Jvm& jvm = *trace.jvms.front();
        QCOMPARE(jvm.name, "OrderService (pid 231)");
        QCOMPARE(trace.thread(trace.threadsWithTid(Tid{271}).back()).name, "price-cache-refresher");
        QCOMPARE(jvm.kernelThreads(JvmRole::VmThread), trace.threadsWithTid(Tid{241}));
        QCOMPARE(jvm.kernelThreads(JvmRole::GcWorker).size(), 4U);
        QCOMPARE(trace.thread(jvm.kernelThread(jvm.compilations.back().thread)).name.mid(3, 14), "CompilerThread");
    }

    void threadsMatchAcrossPidNamespaces_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<bool>("traceTranslates");
        for (const char* file : {"app.jfr", "gc.log"}) {
            QTest::addRow("%s", file) << file << true;
            QTest::addRow("%s, by names", file) << file << false;
        }
    }
    void threadsMatchAcrossPidNamespaces()
    {
        QFETCH(QString, file);
        QFETCH(bool, traceTranslates);
        SKIP_WITHOUT(recording("jvm-pidns"));
        Trace kernel = kernelOnly("jvm-pidns");
        for (Thread& thread : kernel.threads)
            thread.namespaceTid = traceTranslates ? thread.namespaceTid : Tid::Unknown;
        const Trace trace = withJvmFiles({recording("jvm-pidns") + '/' + file}, kernel);
        const Jvm& jvm = *trace.jvms.front();
        QCOMPARE(valueOf(jvm.pid), 1);
        QCOMPARE(valueOf(jvm.kernelPid), 233);
        QCOMPARE(jvm.kernelThreads(JvmRole::VmThread), trace.threadsWithTid(Tid{236}));
        QCOMPARE(jvm.kernelThreads(JvmRole::GcWorker).size(), 4U);
    }

    void logAloneIsPlaced_data() { addLogRows(); }
    void logAloneIsPlaced()
    {
        QFETCH(QString, name);
        QFETCH(LogForm, form);
        SKIP_WITHOUT(recording(name));
        const Trace& truth = withBothFiles(name);
        const Trace trace = withJvmContents({logOf(name, form)}, traceFor(name, form));
        QCOMPARE(trace.jvms.size(), 1U);
        const Jvm& jvm = *trace.jvms.front();
        const std::vector<GcPause>& truePauses = truth.jvms.front()->pauses;
        QVERIFY2(jvm.clock.isPlaced(), qPrintable(jvm.clock.explanation));
        QCOMPARE(jvm.kernelPid, truth.jvms.front()->kernelPid);
        QCOMPARE(jvm.kernelThreads(JvmRole::GcWorker).size(),
                 truth.jvms.front()->kernelThreads(JvmRole::GcWorker).size());
        QCOMPARE(jvm.pauses.size(), truePauses.size());
        // The log's pause is a little wider than the flight recording's, and must hold it.
        const Duration allowed = jvm.clock.uncertainty.value_or(0ns) + 1ms;
        int astray = 0;
        for (std::size_t i = 0; i < truePauses.size(); ++i) {
            const TimeRange wanted = truePauses[i].range;
            const TimeRange placed = jvm.pauses[i].range;
            const Duration error = std::max(placed.begin - wanted.begin, wanted.end - placed.end) -
                                   std::max(0ns, wanted.length() - placed.length());
            astray += trace.extent.overlaps(wanted) && error >= allowed ? 1 : 0;
        }
        // A thread can lose its CPU between timing a pause and stamping its line, which no fit can undo.
        QVERIFY2(astray <= 1, qPrintable(QString::number(astray)));
    }

    void logOfAnotherRunIsRefused_data() { addLogRows(); }
    void logOfAnotherRunIsRefused()
    {
        QFETCH(QString, name);
        QFETCH(LogForm, form);
        SKIP_WITHOUT(recording(name));
        const QByteArray log = logOf(name, form);
        for (const QString& other : jvmRecordingNames) {
            if (other == name)
                continue;
            SKIP_WITHOUT(recording(other));
            const Trace trace = withJvmContents({log}, traceFor(other, form));
            QVERIFY2(!trace.jvms.front()->clock.isPlaced(), qPrintable(other));
            QVERIFY(trace.jvms.front()->kernelThreads(JvmRole::GcWorker).empty());
            QVERIFY(warningsOf(trace).contains("not placed"));
            QCOMPARE(trace.extent, kernelOnly(other).extent);
        }
    }

    void perfsJvmBlamesTheNeighbor_data()
    {
        QTest::addColumn<QString>("file");
        for (const char* file : {"app.jfr", "gc.log"})
            QTest::newRow(file) << file;
    }
    void perfsJvmBlamesTheNeighbor()
    {
        QFETCH(QString, file);
        SKIP_WITHOUT(recording(perfRecordingName));
        const Trace trace = withJvmFiles({recording(perfRecordingName) + '/' + file}, kernelOnly(perfRecordingName));
        QCOMPARE(warningsOf(trace), "");
        const std::vector<analysis::StopCause> causes = analysis::stopCauses(trace, trace.extent);
        // The longest is System.gc(), after the neighbor has gone.
        for (const std::size_t rank : {1, 2})
            QCOMPARE(trace.thread(causes.at(rank).culpritThread()).name, "noisy-neighbor");
    }

    void waitsPlaceAJvmWhereStopsAreTooFew_data()
    {
        QTest::addColumn<QString>("name");
        for (const QString& name : {QString("jvm-g1"), QString("jvm-pidns"), perfRecordingName})
            QTest::addRow("%s", qPrintable(name)) << name;
    }
    void waitsPlaceAJvmWhereStopsAreTooFew()
    {
        QFETCH(QString, name);
        SKIP_WITHOUT(recording(name));
        const Trace whole = withJvmFiles({recording(name) + "/app.jfr"}, kernelOnly(name));
        const std::vector<JvmStop>& stops = whole.jvms.front()->stops;
        int tried = 0;
        // From the end, since a JVM that is starting has few threads that wait.
        for (std::size_t i = stops.size() - 1; i > 0 && tried < 3; --i) {
            const TimeRange quiet{stops[i - 1].range.end + 5ms, stops[i].range.begin - 5ms};
            if (quiet.length() < 400ms || quiet.clippedTo(whole.extent) != quiet)
                continue;
            ++tried;
            const Trace trace = withJvmContents(
                {flightOfNextYear(name)}, withoutTimeOfDay(name, quiet.begin - whole.extent.begin, quiet.length()));
            const Jvm& jvm = *trace.jvms.front();
            QVERIFY2(jvm.clock.isPlaced(), qPrintable(jvm.clock.explanation));
            QVERIFY(std::chrono::abs(jvm.stops.at(i).range.begin - stops[i].range.begin) <=
                    *jvm.clock.uncertainty + *whole.jvms.front()->clock.uncertainty);
        }
        QVERIFY(tried > 0);
    }

    void jvmOfAnotherRunIsNotFittedByChance_data()
    {
        QTest::addColumn<QString>("name");
        for (const QString& name : jvmRecordingNames + QStringList{perfRecordingName})
            QTest::addRow("%s", qPrintable(name)) << name;
    }
    void jvmOfAnotherRunIsNotFittedByChance()
    {
        QFETCH(QString, name);
        SKIP_WITHOUT(recording(name));
        // These are runs of one program on one machine, mostly with the same tids.
        for (const QString& other : {QString("jvm-g1"), QString("cause-none"), perfRecordingName}) {
            SKIP_WITHOUT(recording(other));
            if (other == name)
                continue;
            for (const Trace& kernel : {withoutTimeOfDay(other), withoutTimeOfDay(other, 1s, 600ms)}) {
                const Trace trace = withJvmContents({flightOfNextYear(name)}, kernel);
                QVERIFY2(!trace.jvms.front()->clock.isPlaced(), qPrintable(other));
                QVERIFY(warningsOf(trace).contains("not placed on the timeline. The kernel trace has no time of day"));
            }
        }
    }

    void ownOffsetReplacesTheFit()
    {
        const QStringList files{recording("jvm-g1") + "/app.jfr"};
        const Trace moved = withJvmFiles(files, kernelOnly("jvm-g1"), 2500us);
        const Jvm& jvm = *moved.jvms.front();
        QCOMPARE(clockMethodName(jvm.clock.method), "manual");
        QCOMPARE(jvm.pauses.back().range.begin, withJvmFiles(files).jvms.front()->pauses.back().range.begin + 2500us);
        QCOMPARE(jvm.kernelThreads(JvmRole::VmThread).size(), 1U);
    }
};

STALLVIEW_TEST(JvmClockTest)
#include "clock_test.moc"
