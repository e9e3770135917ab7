#include "core/report/gc_headline.h"
#include "core/report/gc_tables.h"
#include "core/report/jit_tables.h"
#include "tests/jvm/jvm_helpers.h"
#include "tests/jvm/scripted_flight.h"
#include "tests/support/test_registry.h"

#include <QJsonObject>
#include <QRandomGenerator>
#include <QRegularExpression>

using namespace stallview;
using namespace stallview::test;

namespace {

/// Each line begins with its uptime in seconds, and gets the decorators of a JVM that ScriptedFlight could record.
QByteArray scriptedLog(const QStringList& lines)
{
    QString log;
    for (const QString& line : lines) {
        const QString uptime = line.section(' ', 0, 0);
        log += "[2026-01-05T00:00:" + uptime.rightJustified(6, '0') + "+0000][" + uptime + "s] " +
               line.section(' ', 1) + '\n';
    }
    return log.toUtf8();
}

QJsonObject jsonOf(const std::vector<report::Figure>& figures)
{
    QJsonObject json;
    for (const report::Figure& figure : figures)
        json[figure.name.key] = report::cellJson(figure.value);
    return json;
}

QJsonObject gcJsonOf(const QByteArrayList& files)
{
    return jsonOf(report::gcFigures(gcOf(withJvmContents(files))));
}

QString headlineOf(const Trace& trace)
{
    QStringList parts;
    for (const report::Figure& figure : report::gcHeadline(gcOf(trace)))
        parts << figure.name.title + ' ' + report::cellText(figure.value, {});
    return parts.join("; ");
}

QStringList kindsOf(const Trace& trace)
{
    QStringList kinds;
    for (const Collection& collection : trace.jvms.front()->collections)
        kinds << collection.kind + (collection.isGlobal ? ", global" : "");
    return kinds;
}

QStringList columnOf(const report::JvmRows& rows, const Trace& trace, const QString& key)
{
    const auto column = std::ranges::find(rows.columns, key, &report::TableColumn::key) - rows.columns.begin();
    QStringList texts;
    rows.forEach(analysis::jvmScopes(trace, trace.extent),
                 [&](const report::TableRow& row) { texts << report::cellText(row.cells.at(column), {}); });
    return texts;
}

void addCollection(ScriptedFlight& flight, qint64 id, const QString& kind, Duration begin, Duration pause)
{
    flight.add("jdk.GarbageCollection", begin, pause,
               {{"gcId", id}, {"name", kind}, {"sumOfPauses", pause.count()}, {"longestPause", pause.count()}});
    flight.add("jdk.GCPhasePause", begin, pause, {{"gcId", id}, {"name", "GC Pause"}});
}

const QByteArray stallingLog = scriptedLog({
    "0.000 Using The Z Garbage Collector",
    "0.100 Allocation Stall (early) 50.000ms",
    "0.201 GC(0) Pause Mark Start 1.000ms",
    "0.600 Allocation Stall (worker (a)) 300.000ms",
    "0.700 Allocation Stall (main) 350.000ms",
    "0.710 Relocation Stall (main) 10.000ms",
    "0.720 Relocation Stall (ZWorker#0) 10.000ms",
    "1.000 GC(0) Garbage Collection (Allocation Stall) 64M(100%)->60M(94%)",
});

const QByteArray pausingLog = scriptedLog({
    "0.000 Using G1",
    "1.000 GC(0) Pause Young (Normal) (G1 Evacuation Pause) 30M->10M(64M) 100.000ms",
});

const QByteArray safepointLog = scriptedLog({
    "9.000 Safepoint \"G1CollectFull\", Time since last: 5 ns, Reaching safepoint: 1000 ns, Total: 8000000 ns",
    "9.500 Safepoint \"Cleanup\", Time since last: 499000000 ns, Reaching safepoint: 1000 ns, Total: 1000000 ns",
});

} // namespace

class JvmHeadlineTest : public QObject {
    Q_OBJECT

private slots:
    void zgcStallsLeadTheHeadline()
    {
        const Trace trace = withJvmContents({stallingLog});
        QCOMPARE(warningsOf(trace), "");
        // Some thread is held for 50 + 1 + 400 + 10 ms of the second.
        QVERIFY2(headlineOf(trace).startsWith(
                     "App throughput 53.9 %; Allocation stalls 3; Threads stalled 700 ms; Longest stall 350 ms"),
                 qPrintable(headlineOf(trace)));
        QCOMPARE(columnOf(report::allocationStallRows(), trace, "thread"),
                 QStringList({"early", "worker (a)", "main", "main"}));
        const QJsonObject json = jsonOf(report::gcFigures(gcOf(trace)));
        QCOMPARE(json["relocation_stalls"], 1);
        QVERIFY(std::abs(json["throughput"].toDouble() - 0.999) < 1e-6);
    }

    void shortStallIsNotRoundedAway()
    {
        const Trace trace =
            withJvmContents({scriptedLog({"0.000 Using The Z Garbage Collector", "1.000 GC(0) Pause Mark Start 0.010ms",
                                          "9.000 Allocation Stall (main) 1.000ms"})});
        QVERIFY(headlineOf(trace).startsWith("App throughput > 99.9 %"));
    }

    void stallsInBothFilesCountOnce()
    {
        ScriptedFlight flight(1s);
        flight.addThread(7, "main");
        flight.addThread(8, "worker (a)");
        addCollection(flight, 0, "Z", 200ms, 1ms);
        flight.add("jdk.ZAllocationStall", 300ms, 299'900us, {{"eventThread", 8}});
        flight.add("jdk.ZAllocationStall", 350ms, 349'900us, {{"eventThread", 7}});
        QCOMPARE(gcJsonOf({flight.bytes()})["allocation_stall_total_ns"], 649'800'000);

        const Trace both = withJvmContents({flight.bytes(), stallingLog});
        QCOMPARE(both.jvms.size(), 1U);
        QCOMPARE(nsOf(gcOf(both).allocationStalls.value_or(analysis::StallTotals()).total), 699'800'000);
        QCOMPARE(columnOf(report::allocationStallRows(), both, "tid").mid(1), QStringList({"8", "7", "7"}));
    }

    void throughputAgreesWithBruteForce()
    {
        QRandomGenerator random(11);
        for (int round = 0; round < 20; ++round) {
            QStringList lines{"0.000 Using The Z Garbage Collector"};
            std::vector<bool> isHeld(1000);
            for (int end = 50, id = 0; end < 1000; end += random.bounded(10, 60)) {
                const bool isPause = id == 0 || random.bounded(3) == 0;
                const int length = random.bounded(1, isPause ? 10 : 50);
                const QString event = isPause ? QString("GC(%1) Pause Mark End").arg(id++) : "Allocation Stall (main)";
                lines << QString::number(end / 1000.0, 'f', 3) + ' ' + event + QString(" %1.000ms").arg(length);
                std::fill_n(isHeld.begin() + end - length, length, true);
            }
            const Trace trace = withJvmContents({scriptedLog(lines)});
            const int from = random.bounded(400);
            const int to = random.bounded(500, 900);
            const analysis::JvmScope scope{trace.jvms.front().get(),
                                           {trace.extent.begin + from * 1ms, trace.extent.begin + to * 1ms}};
            const auto free = static_cast<double>(std::count(isHeld.begin() + from, isHeld.begin() + to, false));
            QVERIFY(std::abs(analysis::summariseGc({&scope, 1}).applicationThroughput.value_or(-1) -
                             free / (to - from)) < 1e-9);
        }
    }

    void pacingIsASumForEachThread()
    {
        const QStringList cycle{"0.000 GC(0) Concurrent reset 0.000ms", "0.500 GC(0) Pause Init Mark 10.000ms"};
        const Trace trace = withJvmContents({scriptedLog(
            cycle + QStringList{"1.000 Allocation pacing accrued:", "1.000     300 of  1000 ms ( 30.0%): worker-1",
                                "1.000     400 of  1000 ms ( 40.0%): worker-2",
                                "1.000     700 of  1000 ms ( 70.0%): <total>",
                                "1.000     350 of  1000 ms ( 35.0%): <average non-zero>"})});
        QCOMPARE(warningsOf(trace), "");
        QVERIFY2(headlineOf(trace).startsWith(
                     "App throughput 60.0 %; Pacing reports 2; Threads paced 700 ms; Most in a cycle 400 ms"),
                 qPrintable(headlineOf(trace)));

        const Trace unreported = withJvmContents({scriptedLog(cycle)});
        QVERIFY(!gcOf(unreported).allocationStalls && !gcOf(unreported).applicationThroughput);
        QVERIFY(report::gcWarnings(gcOf(unreported)).join(' ').contains("held threads up"));
    }

    void jdk8HasPacingToo()
    {
        const Trace trace = withJvmContents({"1.000: [Pause Init Mark, 1.000 ms]\n"
                                             "2.000: [Pause Final Mark, 2.000 ms]\n"
                                             "\nAllocation pacing accrued:\n"
                                             "     40 of  2000 ms (  2.0%): main\n"
                                             "     40 of  2000 ms (  2.0%): <total>\n"});
        QCOMPARE(trace.jvms.size(), 1U);
        QCOMPARE(nsOf(gcOf(trace).allocationStalls.value_or(analysis::StallTotals()).total), 40'000'000);
    }

    void slowSafepointIsInTheHeadline()
    {
        const Trace trace = withJvmContents({scriptedLog(
            {"0.000 Using Parallel", "1.000 GC(0) Pause Young (Allocation Failure) 9M->1M(64M) 20.000ms",
             "1.000 Safepoint \"ParallelGCFailedAllocation\", Time since last: 5 ns, Reaching safepoint: 479000000 ns, "
             "Total: 500000000 ns"})});
        QVERIFY2(headlineOf(trace).startsWith("App throughput 50.0 %; Longest stop 500 ms"),
                 qPrintable(headlineOf(trace)));
        QCOMPARE(nsOf(gcOf(trace).longestPause), 20'000'000);
    }

    void stopBeginsWhenTheThreadsAreAsked()
    {
        ScriptedFlight flight(1s);
        flight.add("jdk.SafepointBegin", 100ms, 180ms, {{"safepointId", 1}});
        flight.add("jdk.SafepointStateSynchronization", 268ms, 11ms, {{"safepointId", 1}});
        flight.add("jdk.SafepointEnd", 280ms, 20ms, {{"safepointId", 1}});
        const QJsonObject json = gcJsonOf({flight.bytes()});
        QCOMPARE(json["stop_max_ns"], 32'000'000);
        QCOMPARE(json["time_to_safepoint_max_ns"], 11'000'000);
    }

    void whatWasNotRecordedIsNull_data()
    {
        QTest::addColumn<QByteArray>("file");
        ScriptedFlight flight(1s);
        flight.set("jdk.GarbageCollection", "enabled", "false");
        flight.set("jdk.GCPhasePause", "enabled", "false");
        QTest::newRow("events off") << flight.bytes();
        QTest::newRow("safepoints only") << safepointLog;
        QTest::newRow("heap only") << QByteArray("[1.000s][info][gc,heap] GC(0) Eden regions: 6->0(9)\n"
                                                 "[2.000s][info][gc,heap] GC(1) Eden regions: 9->0(9)\n");
        QTest::newRow("JDK 8, stopped time only")
            << QByteArray("1.000: Total time for which application threads were stopped: 0.0100000 seconds\n"
                          "2.000: Total time for which application threads were stopped: 0.0200000 seconds\n");
    }
    void whatWasNotRecordedIsNull()
    {
        QFETCH(QByteArray, file);
        const Trace trace = withJvmContents({file});
        QCOMPARE(trace.jvms.size(), 1U);
        const QJsonObject json = jsonOf(report::gcFigures(gcOf(trace)));
        QCOMPARE(json["pauses_recorded"], false);
        for (const char* key : {"collections", "pauses", "pause_total_ns", "pause_max_ns", "throughput",
                                "application_throughput", "allocation_stalls", "evacuation_failures"})
            QVERIFY2(json[key].isNull(), key);
        QVERIFY(headlineOf(trace).contains("Collections not recorded"));
        QVERIFY(
            jsonOf(report::jitFigures(analysis::summariseJit(analysis::jvmScopes(trace, trace.extent))))["compilations"]
                .isNull());
    }

    void recordedCalmIsZero()
    {
        ScriptedFlight flight(1s);
        flight.set("jdk.GarbageCollection", "enabled", "true");
        flight.set("jdk.GCPhasePause", "enabled", "true");
        for (const QByteArray& file : {flight.bytes(), scriptedLog({"0.003 Using G1"})}) {
            const QJsonObject json = gcJsonOf({file});
            QCOMPARE(json["pauses_recorded"], true);
            for (const char* key : {"collections", "pauses", "pause_total_ns", "stop_max_ns"})
                QCOMPARE(json[key], 0);
        }
    }

    void timeOutsideTheFilesIsUnknown()
    {
        const Trace trace = withJvmContents({pausingLog});
        const analysis::JvmScope later{trace.jvms.front().get(), {trace.extent.end + 1s, trace.extent.end + 2s}};
        const analysis::GcSummary gc = analysis::summariseGc({&later, 1});
        QVERIFY(!gc.pausesRecorded && !gc.pauseTotal && !gc.longestStop);
    }

    void jvmThatRecordedNothingDoesNotDiluteAnother()
    {
        const QByteArray otherDay = QByteArray(safepointLog).replace("01-05", "01-06");
        const Trace trace = withJvmContents({pausingLog, otherDay});
        QCOMPARE(trace.jvms.size(), 2U);
        const QJsonObject json = jsonOf(report::gcFigures(gcOf(trace)));
        QCOMPARE(json["throughput"], gcJsonOf({pausingLog})["throughput"]);
        QCOMPARE(json["pauses_recorded"], false);
        QCOMPARE(json["incomplete"], true);
        QVERIFY(report::gcWarnings(gcOf(trace)).front().contains("one JVM lacks"));
    }

    void lostEventsMakeBoundsOfTheFigures()
    {
        ScriptedFlight flight(1s);
        addCollection(flight, 0, "G1New", 100ms, 100ms);
        QCOMPARE(gcJsonOf({flight.bytes()})["incomplete"], false);
        flight.add("jdk.DataLoss", 500ms, {}, {{"amount", 8192}});
        const QString headline = headlineOf(withJvmContents({flight.bytes()}));
        QVERIFY2(headline.startsWith("App throughput ≈ 90.0 %; Longest stop ≥ 100 ms"), qPrintable(headline));
        const QString warning = report::gcWarnings(gcOf(withJvmContents({flight.bytes()}))).front();
        QVERIFY2(warning.contains("lost") && !warning.contains("JVM"), qPrintable(warning));
    }

    void damagedFlightRecordingIsIncomplete()
    {
        ScriptedFlight flight(1s);
        addCollection(flight, 0, "G1New", 100ms, 100ms);
        QByteArray bytes = flight.bytes();
        // Zeros take the place of the pause's event.
        const qsizetype name = bytes.indexOf("GC Pause");
        std::fill(bytes.begin() + bytes.indexOf("G1New") + 13, bytes.begin() + name + 8, '\0');
        const QJsonObject json = gcJsonOf({bytes});
        QCOMPARE(json["collections"], 1);
        QCOMPARE(json["incomplete"], true);
    }

    void pausesBelowAThresholdComeFromTheCollections()
    {
        ScriptedFlight flight(1s);
        flight.set("jdk.GCPhasePause", "threshold", "10 ms");
        addCollection(flight, 0, "G1New", 100ms, 20ms);
        flight.add("jdk.GarbageCollection", 500ms, 5ms,
                   {{"gcId", 1}, {"name", "G1New"}, {"sumOfPauses", 5'000'000}, {"longestPause", 5'000'000}});
        const QJsonObject json = gcJsonOf({flight.bytes()});
        QCOMPARE(json["pauses_recorded"], false);
        QCOMPARE(json["pause_total_ns"], 25'000'000);
    }

    void fullPauseInsideAYoungOneCountsOnce()
    {
        const QStringList lines{"1.100 GC(1) Pause Full (Allocation Failure) 58M->25M(61M) 26.000ms",
                                "1.100 GC(0) Pause Young (Allocation Failure) 58M->25M(61M) 27.000ms",
                                "1.100 GC(0) User=0.01s Sys=0.02s Real=0.03s",
                                "1.200 GC(2) Pause Young (Allocation Failure) 42M->29M(61M) 30.000ms"};
        const Trace trace = withJvmContents({scriptedLog(lines)});
        QCOMPARE(columnOf(report::gcPauseRows(), trace, "duration_ns"), QStringList({"1.00 ms", "26.0 ms", "30.0 ms"}));
        QCOMPARE(columnOf(report::gcPauseRows(), trace, "system_ns").at(1), "20.0 ms");
        const QByteArray untimed = lines.join('\n').replace(QRegularExpression("1\\.\\d00 "), {}).toUtf8() + '\n';
        QCOMPARE(gcJsonOf({untimed})["pause_total_ns"], 57'000'000);
    }

    void secondFileLosesNoDetail()
    {
        const QByteArray log = scriptedLog({
            "0.000 Using G1",
            "0.110 GC(0) To-space exhausted",
            "0.110 GC(0) Pause Young (Normal) (G1 Evacuation Pause) 60M->60M(64M) 10.000ms",
            "0.110 GC(0) User=0.01s Sys=0.25s Real=0.01s",
            ("0.520 GC(1) Pause Young (Mixed) (G1 Evacuation Pause) (Evacuation Failure: Allocation) 60M->9M(64M) "
             "20.000ms"),
            "0.830 GC(2) Pause Young (Normal) (G1 Evacuation Pause) 30M->9M(64M) 30.000ms",
        });
        ScriptedFlight flight(1s);
        addCollection(flight, 0, "G1New", 100ms, 10ms);
        addCollection(flight, 1, "G1New", 500ms, 20ms);
        addCollection(flight, 2, "G1New", 800ms, 30ms);
        const Trace both = withJvmContents({flight.bytes(), log});
        QCOMPARE(kindsOf(both), QStringList({"G1New", "Mixed", "G1New"}));
        QCOMPARE(both.jvms.front()->pauses.at(1).name, "Pause Young (Mixed)");
        QCOMPARE(gcOf(both).evacuationFailures, 2);
        QCOMPARE(columnOf(report::gcPauseRows(), both, "system_ns").at(0), "250 ms");
    }

    void flightRecordingHasFailuresAndCpuTimes()
    {
        ScriptedFlight flight(1s);
        addCollection(flight, 0, "G1New", 100ms, 10ms);
        QVERIFY(gcJsonOf({flight.bytes()})["evacuation_failures"].isNull());
        // Each worker that fails writes one.
        flight.add("jdk.EvacuationFailed", 105ms, {}, {{"gcId", 0}});
        flight.add("jdk.EvacuationFailed", 106ms, {}, {{"gcId", 0}});
        flight.add("jdk.GCCPUTime", 111ms, {},
                   {{"gcId", 0}, {"userTime", 20'000'000}, {"systemTime", 0}, {"realTime", 10'000'000}});
        const Trace trace = withJvmContents({flight.bytes()});
        QCOMPARE(gcOf(trace).evacuationFailures, 1);
        QCOMPARE(columnOf(report::gcPauseRows(), trace, "user_ns"), QStringList("20.0 ms"));
    }

    void kindsOfGenerationalShenandoahAndNativeImages()
    {
        QCOMPARE(kindsOf(withJvmContents({scriptedLog({
                     "1.000 GC(0) Pause Init Mark (Young) 0.050ms",
                     "1.100 GC(0) Concurrent evacuation 20.000ms",
                     "2.000 GC(1) Pause Degenerated GC (Young) (Outside of Cycle) 58M->43M(64M) 70.000ms",
                     "2.900 GC(2) Degenerated GC upgrading to Full GC",
                     "3.000 GC(2) Pause Degenerated GC (Young) (Mark) 58M->13M(64M) 200.000ms",
                     "4.000 GC(3) Concurrent marking (Old) 80.000ms",
                     "4.100 GC(3) Concurrent reset after collect (Young) 0.100ms",
                     "5.000 GC(4) Pause Init Mark (Global) (unload classes) 0.060ms",
                 })})),
                 QStringList({"Concurrent Young", "Degenerated Young", "Full, global", "Concurrent Old",
                              "Concurrent Global, global"}));
        QCOMPARE(kindsOf(withJvmContents(
                     {"[0.100s] GC(0) Pause Incremental GC (Collect on allocation) 9.00M->5.00M 2.000ms\n"
                      "[0.200s] GC(1) Pause Full GC (Collect on allocation) 9.00M->4.00M 5.000ms\n"})),
                 QStringList({"Incremental", "Full, global"}));
    }

    void allocationDuringCyclesCounts()
    {
        // The heap is always full. In two seconds, 90 MiB go through it.
        const Trace trace = withJvmContents({scriptedLog({
            "1.000 GC(0) Major Collection (Allocation Stall)",
            "1.200 GC(0) Y: Reclaimed:         -                  -                 0M (0%)           20M (31%)",
            "1.300 GC(1) Minor Collection (Allocation Stall)",
            "1.500 GC(1) y: Reclaimed:         -                  -                 1M (2%)           25M (39%)",
            "1.500 GC(1) Minor Collection (Allocation Stall) 64M(100%)->64M(100%) 0.200s",
            "2.000 GC(0) O: Reclaimed:         -                  -                 0M (0%)            5M (8%)",
            "2.000 GC(0) Major Collection (Allocation Stall) 64M(100%)->64M(100%) 1.000s",
            "2.000 GC(2) Minor Collection (Allocation Stall)",
            "3.000 GC(2) y: Reclaimed:         -                  -                 0M (0%)           44M (69%)",
            "3.000 GC(2) Minor Collection (Allocation Stall) 64M(100%)->60M(94%) 1.000s",
        })});
        QCOMPARE(gcOf(trace).allocationRate.value_or(0), 45.0 * (1 << 20));
    }

    void vmThreadIsNoIdleWorker()
    {
        ScriptedFlight flight(1s);
        flight.addThread(1, "VM Thread");
        flight.addThread(2, "GC Thread#0");
        flight.addThread(3, "GC Thread#1");
        addCollection(flight, 0, "G1New", 100ms, 20ms);
        const auto work = [&](qint64 tid, Duration begin, Duration length) {
            flight.add("jdk.GCPhaseParallel", begin, length, {{"eventThread", tid}, {"gcId", 0}, {"name", "ObjCopy"}});
        };
        work(2, 101ms, 10ms);
        work(3, 101ms, 7ms);
        work(1, 115ms, 1ms);
        QCOMPARE(gcOf(withJvmContents({flight.bytes()})).statistics.value(GcStatistic::DerivedIdleTime), 3'000'000);
    }

    void historyHasTheDeoptimisationsOfInlinedCode()
    {
        Jvm jvm{.extent = {Time(), Time(1s)}};
        jvm.texts << "Svc.handle(long)"
                  << "Svc.total(int)";
        jvm.compilations = {{{Time(1ms), Time(2ms)}, 7, JvmTextId{1}}, {{Time(3ms), Time(4ms)}, 8, JvmTextId{2}}};
        jvm.deoptimizations = {{Time(5ms), 7, JvmTextId{2}}, {Time(6ms), 8, JvmTextId{2}}};
        Trace trace;
        trace.extent = jvm.extent;
        trace.jvms.push_back(std::make_shared<const Jvm>(std::move(jvm)));
        QCOMPARE(columnOf(report::methodHistoryRows("Svc.handle"), trace, "event"),
                 QStringList({"compiled", "deoptimised"}));
        QCOMPARE(analysis::summariseJit(analysis::jvmScopes(trace, trace.extent), "Svc.handle").deoptimizations, 1);
        QCOMPARE(analysis::summariseJit(analysis::jvmScopes(trace, trace.extent), "Svc.total").deoptimizations, 2);
    }

    // The truth is from the JDK's own reader.
    void recordedStalls()
    {
        const QString folder = recording("burst-zgc");
        SKIP_WITHOUT(folder);
        const analysis::GcSummary gc = gcOf(*test::load({folder}));
        const analysis::StallTotals stalls = gc.allocationStalls.value_or(analysis::StallTotals());
        QCOMPARE(stalls.count, 443);
        QCOMPARE(nsOf(stalls.total), 7'182'983'282);
        QCOMPARE(nsOf(stalls.longest), 77'952'644);
        QVERIFY(gc.applicationThroughput < 0.5 && gc.allocationRate > 800 << 20);
    }
};

STALLVIEW_TEST(JvmHeadlineTest)
#include "headline_test.moc"
