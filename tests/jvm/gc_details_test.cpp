#include "core/analysis/memory_summary.h"
#include "core/model/pause_details.h"
#include "core/report/gc_memory.h"
#include "core/report/pause_phases.h"
#include "tests/jvm/jvm_helpers.h"
#include "tests/jvm/scripted_flight.h"
#include "tests/support/test_registry.h"

#include <QRandomGenerator>

using namespace stallview;

namespace {

/// "young 10>2 old 5>6 meta 3 promoted 1", in KiB.
QString spacesText(const Collection& collection)
{
    const auto kib = [](PackedBytes bytes) { return bytes ? QString::number(*bytes >> 10) : "?"; };
    const CollectionSpaces& spaces = collection.spaces;
    return QString("young %1>%2 old %3>%4 meta %5 promoted %6")
        .arg(kib(spaces.young.before), kib(spaces.young.after), kib(spaces.old.before), kib(spaces.old.after),
             kib(spaces.metaspace), kib(spaces.promoted));
}

/// Each with a dot for each level, its length and its offset, in microseconds.
QString phasesText(const Jvm& jvm, std::size_t pause)
{
    QStringList words;
    for (const PausePhase& phase : phasesOf(jvm, jvm.pauses.at(pause))) {
        words << QString(phase.level, '.') + phaseTitle(jvm, phase) + ' ' + QString::number(phase.length / 1us) +
                     (phase.offset ? '@' + QString::number(*phase.offset / 1us) : QString());
    }
    return words.join(", ");
}

QByteArray secondsText(Duration time, int decimals)
{
    return QByteArray::number(toSeconds(time), 'f', decimals);
}

/// A collection every ten seconds that leaves these MiB.
Trace withCollectionsLeaving(const QByteArray& title, const std::vector<int>& sizes)
{
    QByteArray log = "[0.001s] Using G1\n";
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        log += '[' + QByteArray::number(10 * (i + 1)) + ".000s] GC(" + QByteArray::number(i) + ") " + title +
               " 900M->" + QByteArray::number(sizes[i]) + "M(1000M) 5.000ms\n";
    }
    return test::withJvmContents({log});
}

analysis::MemorySummary memoryOf(const Trace& trace)
{
    return analysis::summariseMemory({trace.jvms.front().get(), trace.extent});
}

} // namespace

class GcDetailsTest : public QObject {
    Q_OBJECT

private slots:
    void unifiedG1()
    {
        const QByteArray header = "[0.004s][info][gc] Using G1\n[0.005s][info][gc,init] Heap Region Size: 2M\n";
        const QByteArray pause = "[1.000s][info][gc,start] GC(0) Pause Young (Normal) (G1 Evacuation Pause)\n"
                                 "[1.009s][info][gc,phases] GC(0)   Pre Evacuate Collection Set: 0.0ms\n"
                                 "[1.009s][info][gc,phases] GC(0)   Evacuate Collection Set: 7.5ms\n"
                                 "[1.009s][debug][gc,phases] GC(0)     Prepare TLABs: 0.2ms\n"
                                 "[1.009s][info][gc,phases] GC(0)   Other: 1.5ms\n"
                                 "[1.009s][info][gc,heap] GC(0) Eden regions: 10->0(10)\n"
                                 "[1.009s][info][gc,heap] GC(0) Survivor regions: 1->2(2)\n"
                                 "[1.009s][info][gc,heap] GC(0) Old regions: 6->7\n"
                                 "[1.009s][info][gc,heap] GC(0) Humongous regions: 4->1\n"
                                 "[1.009s][info][gc,metaspace] GC(0) Metaspace: 300K(384K)->310K(384K) NonClass: "
                                 "200K(256K)->210K(256K)\n"
                                 "[1.009s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 42M->20M(64M) "
                                 "9.000ms\n";
        const Trace trace = test::withJvmContents({header + pause});
        const Jvm& jvm = *trace.jvms.front();
        QCOMPARE(spacesText(jvm.collections.at(0)), "young 22528>4096 old 20480>16384 meta 310 promoted 2048");
        QCOMPARE(phasesText(jvm, 0), "Evacuate Collection Set 7500, Other 1500");
        QCOMPARE(report::stopCollectionText(jvm, jvm.stops.at(0)),
                 "GC 0  ·  Pause Young (Normal)  ·  G1 Evacuation Pause  ·  heap 42.0 MiB → 20.0 MiB");

        const Trace headless = test::withJvmContents({pause});
        QCOMPARE(spacesText(headless.jvms.front()->collections.at(0)), "young ?>? old ?>? meta 310 promoted ?");
    }

    void unifiedFullPhasesKeepTheirOrderInsideThePause()
    {
        const Trace trace =
            test::withJvmContents({"[1.000s][info][gc,start] GC(0) Pause Full (System.gc())\n"
                                   "[1.004s][info][gc,phases] GC(0) Marking Phase 4.400ms\n"
                                   "[1.004s][info][gc,phases] GC(0) Summary Phase 0.100ms\n"
                                   "[1.010s][info][gc,phases] GC(0) Compaction Phase 5.000ms\n"
                                   "[1.010s][info][gc,heap] GC(0) PSYoungGen: 2500K(9000K)->0K(9000K) Eden: 0K->0K\n"
                                   "[1.010s][info][gc,heap] GC(0) ParOldGen: 3000K(9000K)->5000K(9000K)\n"
                                   "[1.010s][info][gc] GC(0) Pause Full (System.gc()) 5M->4M(18M) 10.000ms\n"});
        const Jvm& jvm = *trace.jvms.front();
        QCOMPARE(phasesText(jvm, 0), "Marking Phase 4400@0, Summary Phase 100@4400, Compaction Phase 5000@5000");
        QCOMPARE(spacesText(jvm.collections.at(0)), "young 2500>0 old 3000>5000 meta ? promoted ?");
    }

    void aConcurrentCyclesSizesAreNotItsPauses()
    {
        const Trace trace = test::withJvmContents({"[1.000s] GC(0) Garbage Collection (Warmup)\n"
                                                   "[1.000s] GC(0) Pause Mark Start 0.010ms\n"
                                                   "[1.050s] GC(0) Pause Mark End 0.020ms\n"
                                                   "[1.060s] GC(0) Metaspace: 3M used, 4M committed\n"
                                                   "[1.060s] GC(0) Garbage Collection (Warmup) 64M(50%)->24M(19%)\n"});
        const Jvm& jvm = *trace.jvms.front();
        QVERIFY(report::stopCollectionText(jvm, jvm.stops.at(0))
                    .endsWith("Warmup  ·  heap 64.0 MiB → 24.0 MiB over its cycle"));
        QCOMPARE(spacesText(jvm.collections.at(0)), "young ?>? old ?>? meta 3072 promoted ?");
    }

    void jdk8()
    {
        const Trace trace = test::withJvmContents(
            {"1.000: [GC (Allocation Failure) 1.000: [ParNew\nDesired survivor size 10 bytes, new threshold 1\n"
             ": 7000K->800K(8000K), 0.0090000 secs] 9000K->3500K(27000K), 0.0100000 secs]\n"
             "2.000: [GC (Allocation Failure) 2.000: [ParNew (promotion failed): 7000K->7000K(8000K), 0.0010000 secs]"
             "2.001: [CMS: 18000K->15000K(19000K), 0.0180000 secs] 24000K->15000K(27000K), [Metaspace: "
             "2741K->2700K(9000K)], 0.0200000 secs]\n"
             "3.000: [GC (CMS Final Remark) [YG occupancy: 10 K (8000 K)]3.000: [Rescan (parallel) , 0.0030000 secs]"
             "3.003: [weak refs processing, 0.0010000 secs][1 CMS-remark: 100K(19000K)] 110K(27000K), 0.0050000 "
             "secs]\n"});
        const Jvm& jvm = *trace.jvms.front();
        QCOMPARE(spacesText(jvm.collections.at(0)), "young 7000>800 old 2000>2700 meta ? promoted 700");
        QCOMPARE(spacesText(jvm.collections.at(1)), "young 7000>0 old 17000>15000 meta 2700 promoted ?");
        QCOMPARE(collectionAround(jvm, jvm.pauses.at(1)).usedBefore, 24000 << 10);
        QCOMPARE(phasesText(jvm, 2), "Rescan 3000, weak refs processing 1000");
    }

    void jdk8G1()
    {
        const Trace trace =
            test::withJvmContents({"1.000: [GC pause (G1 Evacuation Pause) (young), 0.0400000 secs]\n"
                                   "   [Parallel Time: 19.0 ms, GC Workers: 2]\n"
                                   "      [GC Worker Start (ms): Min: 999.0, Avg: 1000.0, Max: 1001.0, Diff: 2.0]\n"
                                   "      [Object Copy (ms): Min: 10.0, Avg: 12.0, Max: 14.0, Diff: 4.0, Sum: 24.0]\n"
                                   "   [Other: 21.0 ms]\n"
                                   "      [Ref Proc: 20.0 ms]\n"
                                   "   [Eden: 7168.0K(7168.0K)->0.0B(4096.0K) Survivors: 0.0B->1024.0K Heap: "
                                   "8192.0K(28.0M)->3072.0K(28.0M)]\n"});
        const Jvm& jvm = *trace.jvms.front();
        QCOMPARE(phasesText(jvm, 0),
                 "Parallel Time 19000, .Object Copy (workers' mean) 12000, Other 21000, .Ref Proc 20000");
        QCOMPARE(spacesText(jvm.collections.at(0)), "young 7168>1024 old 1024>2048 meta ? promoted ?");
    }

    void openJ9()
    {
        const Trace trace = test::withJvmContents({R"(<exclusive-start id="1" timestamp="2026-01-05T10:00:00.000">
<gc-start id="3" type="scavenge" contextid="2" timestamp="2026-01-05T10:00:00.000">
<mem-info id="4" free="4096" total="20480"><mem type="tenure" free="4096" total="10240" /></mem-info></gc-start>
<gc-op id="5" type="scavenge" timems="8.000" contextid="2" timestamp="2026-01-05T10:00:00.009">
<memory-copied type="nursery" bytes="1024" /><memory-copied type="tenure" bytes="3072" />
<warning details="aborted collection due to insufficient free space" /></gc-op>
<gc-end id="6" type="scavenge" contextid="2" durationms="9.000" timestamp="2026-01-05T10:00:00.010">
<mem-info id="7" free="9216" total="20480"><mem type="tenure" free="1024" total="10240" /></mem-info></gc-end>
<exclusive-end id="8" timestamp="2026-01-05T10:00:00.010" durationms="10.000" />
)"});
        const Jvm& jvm = *trace.jvms.front();
        QCOMPARE(spacesText(jvm.collections.at(0)), "young ?>? old 6>9 meta ? promoted 3");
        QCOMPARE(phasesText(jvm, 0), "scavenge 8000@1000");
        QCOMPARE(test::gcOf(trace).evacuationFailures, 1);
    }

    void flightPhasesNestByTime()
    {
        test::ScriptedFlight flight(1s);
        flight.addThread(7, "GC Thread#0");
        flight.addThread(8, "GC Thread#1");
        const auto add = [&](const char* type, Duration begin, Duration length, qint64 id, const QString& name,
                             qint64 thread = 0) {
            flight.add(type, begin, length, {{"eventThread", thread}, {"gcId", id}, {"name", name}});
        };
        add("jdk.GCPhasePauseLevel2", 101ms, 2ms, 1, " Inner");
        add("jdk.GCPhasePauseLevel1", 101ms, 6ms, 1, "Outer");
        add("jdk.GCPhasePauseLevel1", 107ms, 1ms, 1, "Next");
        add("jdk.GCPhasePause", 100ms, 10ms, 1, "GC Pause");
        add("jdk.GCPhaseParallel", 200ms, 8ms, 2, "ObjCopy", 7);
        add("jdk.GCPhaseParallel", 200ms, 4ms, 2, "ObjCopy", 8);
        add("jdk.GCPhaseParallel", 204ms, 4ms, 2, "Termination", 8);
        add("jdk.GCPhasePause", 200ms, 10ms, 2, "GC Pause");
        const Trace trace = test::withJvmContents({flight.bytes()});
        const Jvm& jvm = *trace.jvms.front();
        QCOMPARE(phasesText(jvm, 0), "Outer 6000@1000, .Inner 2000@1000, Next 1000@7000");
        QCOMPARE(phasesText(jvm, 1), "ObjCopy (workers' mean) 6000, Termination (workers' mean) 2000");
    }

    /// The JVM measures the generations for its log and for its flight recording separately.
    void flightAndLogAgreeOnTheGenerations()
    {
        const QString folder = test::recording("jvm-parallel");
        SKIP_WITHOUT(folder);
        const Trace flown = test::withJvmFiles({folder + "/app.jfr"});
        const Trace logged = test::withJvmFiles({folder + "/gc.log"});
        int compared = 0;
        for (const Collection& own : flown.jvms.front()->collections) {
            const std::vector<Collection>& others = logged.jvms.front()->collections;
            const auto other = std::ranges::find(others, own.gcId, &Collection::gcId);
            QVERIFY(other != others.end() && own.spaces.old.after && own.spaces.metaspace);
            QCOMPARE(*own.spaces.old.after >> 10, other->spaces.old.after.value_or(0) >> 10);
            QCOMPARE(*own.spaces.young.before >> 10, other->spaces.young.before.value_or(0) >> 10);
            ++compared;
        }
        QVERIFY(compared > 10);
    }

    void liveSetTrends()
    {
        using enum analysis::LiveSet::Trend;
        const auto liveSet = [](const std::vector<int>& sizes, const QByteArray& title = "Pause Full (System.gc())") {
            analysis::LiveSet live = memoryOf(withCollectionsLeaving(title, sizes)).liveSet;
            live.points.clear();
            return live;
        };
        const std::vector leak{100, 111, 119, 131, 140, 149};
        QCOMPARE(liveSet(leak).trend, Growing);
        // By hand: a slope of 1,720 / 1,750 MiB a second, a standard error of 0.0223, and t = 2.776.
        QVERIFY(std::abs(liveSet(leak).line->bytesPerSecond / (1 << 20) - 0.9829) < 0.0001);
        QVERIFY(std::abs(liveSet(leak).line->margin / (1 << 20) - 0.0619) < 0.0002);
        QCOMPARE(liveSet({149, 140, 131, 119, 111, 100}).trend, Shrinking);
        QCOMPARE(liveSet({100, 140, 90, 150, 95, 145}).trend, Unclear);
        QCOMPARE(liveSet({100, 100, 100, 100, 100, 100}).trend, Unclear);
        QCOMPARE(liveSet({10, 50, 90, 130, 150, 151, 150, 151, 150, 151}).trend, LevelledOff);
        QCOMPARE(liveSet({100, 111, 119, 131, 140}).trend, Unknown);
        QCOMPARE(liveSet(leak, "Pause Young (Normal) (G1 Evacuation Pause)").basis, analysis::LiveSet::Basis::None);
        // They are one series, of which only the last counts.
        QCOMPARE(liveSet(leak, "Pause Young (Mixed) (G1 Evacuation Pause)").trend, Unknown);
    }

    void whatIsNotRecordedIsAbsent()
    {
        const Trace trace = withCollectionsLeaving("Pause Young (Normal) (G1 Evacuation Pause)", {10, 20});
        for (const report::Figure& figure : report::memoryFigures(memoryOf(trace)))
            QVERIFY2(std::holds_alternative<std::monostate>(figure.value), qPrintable(figure.name.key));
    }

    void backToBackSafepointsStayApart()
    {
        for (quint32 seed = 1; seed <= 40; ++seed) {
            QRandomGenerator random(seed);
            const bool isJdk8 = seed % 2 == 0;
            QByteArray log;
            std::vector<Duration> lengths;
            Duration now = 1s;
            for (int id = 0; id < 60; ++id) {
                const Duration pause =
                    random.bounded(2) == 0 ? random.bounded(5, 900) * 1us : random.bounded(1'000, 40'000) * 1us;
                const Duration total = lengths.emplace_back(pause + random.bounded(30, 150) * 1us);
                now += random.bounded(4) == 0 ? 20ms : random.bounded(20, 400) * 1us;
                const QByteArray stopped =
                    "Total time for which application threads were stopped: " + secondsText(total, 7) +
                    " seconds, Stopping threads took: 0.0000100 seconds\n";
                if (isJdk8) {
                    log += secondsText(now + 15us, 3) + ": [GC pause (young) 9M->3M(64M), " + secondsText(pause, 7) +
                           " secs]\n" + secondsText(now + total, 3) + ": " + stopped;
                } else {
                    log += '[' + secondsText(now + 15us + pause, 3) + "s] GC(" + QByteArray::number(id) +
                           ") Pause Young 9M->3M(64M) " + secondsText(pause * 1000, 3) + "ms\n[" +
                           secondsText(now + total, 3) + "s] " + stopped;
                }
                now += total;
            }
            const Trace trace = test::withJvmContents({log});
            const Jvm& jvm = *trace.jvms.front();
            QCOMPARE(test::brokenPromiseOf(jvm), "");
            QCOMPARE(jvm.stops.size(), lengths.size());
            for (std::size_t i = 0; i < lengths.size(); ++i) {
                QCOMPARE(jvm.stops[i].range.length().count(), lengths[i].count());
                QCOMPARE(jvm.stops[i].pauseCount, 1U);
                const Collection* own = jvm.collectionOf(jvm.pauses[i]);
                QVERIFY(own && own->gcId == jvm.pauses[i].gcId && own->pauseTotal == jvm.pauses[i].range.length());
            }
        }
    }

    void anEmptyLogIsNoKilledFlightRecording()
    {
        const QTemporaryDir folder;
        for (const QString name : {"gc.log", "app.jfr"}) {
            test::writeFile(folder.filePath(name), {});
            const QString warning = test::warningsOf(test::withJvmFiles({folder.filePath(name)}));
            QVERIFY(warning.contains("is empty"));
            QCOMPARE(warning.contains("repository"), name.endsWith("jfr"));
        }
    }
};

STALLVIEW_TEST(GcDetailsTest)
#include "gc_details_test.moc"
