#include "core/jvm/logs/gc_log.h"
#include "core/jvm/logs/readers.h"
#include "tests/jvm/jvm_helpers.h"
#include "tests/support/test_registry.h"

#include <QBuffer>
#include <QRegularExpression>

using namespace stallview;
using namespace stallview::test;

namespace {

jvm::JvmReading readingOf(QByteArray text)
{
    QBuffer file(&text);
    file.open(QIODevice::ReadOnly);
    jvm::LogInput log(file, {});
    return jvm::readGcLog(log);
}

/// "Young at 1000 ms for 2500 us" is "Young 1000 2500".
QString pausesOf(const Jvm& jvm)
{
    QStringList pauses;
    for (const GcPause& pause : jvm.pauses) {
        pauses << pause.name.section(' ', 1) +
                      QString(" %1 %2").arg((pause.range.begin - Time()) / 1ms).arg(pause.range.length() / 1us);
    }
    return pauses.join("; ");
}

/// Each collection's kind, cause and KiB afterwards, with a "!" if it ran out of room.
QString collectionsOf(const Jvm& jvm)
{
    QStringList all;
    for (const Collection& one : jvm.collections) {
        all << one.kind + (one.cause.isEmpty() ? "" : " (" + one.cause + ')') +
                   (one.usedAfter ? ' ' + QString::number(*one.usedAfter >> 10) : "") +
                   (one.evacuationFailed ? "!" : "");
    }
    return all.join("; ");
}

/// Each stop's begin and length in milliseconds.
QString stopsOf(const Jvm& jvm)
{
    QStringList stops;
    for (const JvmStop& stop : jvm.stops)
        stops << QString("%1+%2").arg((stop.range.begin - Time()) / 1ms).arg(stop.range.length() / 1ms);
    return stops.join(' ');
}

QByteArray stopped(const char* seconds)
{
    return QByteArray(jvm::stoppedTimeLabel.data(), std::ssize(jvm::stoppedTimeLabel)) + seconds + " seconds\n";
}

QByteArray youngAt(const char* stamp)
{
    return QByteArray(stamp) + ": [GC [PSYoungGen: 70K->7K(80K)] 90K->30K(200K), 0.0100000 secs]\n";
}

void addRow(const char* name, const char* log, const char* pauses, const char* collections)
{
    QTest::newRow(name) << QByteArray(log) << QString(pauses) << QString(collections);
}

void addRowsOfInterleavedOptions()
{
    addRow("PrintTLAB",
           "1.000: [GC TLAB: gc thread: 0x01 [id: 7] desired_size: 8KB\nTLAB totals: thrds: 1\n"
           "1.000: [ParNew: 70K->7K(80K), 0.0010000 secs] 90K->30K(200K), 0.0020000 secs]\n",
           "Young 1000 2000", "Young 30");
    addRow("PrintFLSStatistics",
           "1.000: [GCBefore GC:\n--------\nTree Height: 1\n1.000: [ParNew\n- age 1: 8 bytes, 8 total\n"
           ": 70K->7K(80K), 0.0010000 secs] 90K->30K(200K)After GC:\n--------\n, 0.0020000 secs]\n"
           "2.000: [GC (Allocation Failure) Before GC:\n2.000: [ParNew: 70K->7K(80K), 0.0010000 secs] "
           "95K->35K(200K)After GC:\n, 0.0030000 secs]\n",
           "Young 1000 2000; Young 2000 3000", "Young 30; Young (Allocation Failure) 35");
    addRow("PrintAdaptiveSizePolicy",
           "1.000: [Full GCAdaptiveSizeStart: 1.001 collection: 1\nsizes: (4, 4) -> (8, 8)\n [PSYoungGen: "
           "7K->0K(80K)] [PSOldGen: 9K->9K(120K)] 16K->9K(200K) [PSPermGen: 5K->5K(8K)], 0.0040000 secs]\n",
           "Full 1000 4000", "Full 9");
    addRow("PrintHeapAtGC",
           "1.000: [GC {Heap before GC invocations=1:\n eden space 64K, 99% used [0x10, 0x20, 0x20)\n"
           "1.000: [DefNew: 70K->7K(80K), 0.0010000 secs] 90K->30K(200K)Heap after GC invocations=2:\n"
           " eden space 64K, 0% used [0x10, 0x10, 0x20)\n}\n, 0.0020000 secs]\n",
           "Young 1000 2000", "Young 30");
    addRow("PrintReferenceGC, PrintGCID and PrintPromotionFailure",
           "1.000: #4: [GC (Allocation Failure) 1.000: #4: [ParNew (0: promotion failure size = 9) 1.001: #4: "
           "[SoftReference, 0 refs, 0.0000100 secs] (promotion failed): 80K->80K(80K), 0.0010000 secs]1.002: #5: "
           "[CMS1.003: #5: [WeakReference, 2 refs, 0.0000100 secs]: 99K->50K(120K), 0.0200000 secs] 170K->50K(200K), "
           "[Metaspace: 5K->5K(8K)], 0.0300000 secs]\n",
           "Full 1000 30000", "Full (Allocation Failure) 50!");
    addRow("class unloading",
           "1.000: [Full GC (System) 1.000: [Tenured[Unloading class a.B]\n[Unloading class a.C]\n"
           ": 60K->40K(120K), 0.0040000 secs] 90K->40K(200K), 0.0050000 secs]\n",
           "Full 1000 5000", "Full (System) 40");
    addRow("class histograms",
           "0.900: [Class Histogram (before full gc):\n 1: 2 64 [[I\n, 0.0500000 secs]\n"
           "1.000: [Full GC 1.000: [Class Histogram:\n 1: 2 64 [C\n 2: 1 16 [La.B;\n, 0.1000000 secs]\n"
           "1.100: [CMS: 60K->40K(120K), 0.1000000 secs] 90K->40K(200K), 0.2100000 secs]\n",
           "Full 1000 210000", "Full 40");
    addRow("PrintParallelOldGCPhaseTimes",
           "0.990: [pre compact{Heap before GC invocations=1 (full 1):\n, 0.0001000 secs]\n1.000: [Full GC 1.000: "
           "[marking phase1.000: [par mark, 0.0010000 secs]\n, 0.0020000 secs]\n 90K->40K(200K), 0.0050000 secs]\n",
           "Full 1000 5000", "Full 40");
    addRow("two threads' stamps",
           "1970-01-01T00:00:01.000+0000: 1.000: [GC pause (young), 0.0010000 secs]\n"
           "1970-01-01T00:00:02.000+0000: 2.000: 1970-01-01T00:00:02.000+0000[Full GC : 2.000: [GC "
           "concurrent-mark-start]\n 90K->40K(200K), 0.0020000 secs]\n"
           "1970-01-01T00:00:03.000+0000: 1970-01-01T00:00:03.000+0000: 3.0003.000: : [GC remark, 0.0030000 secs]\n"
           "1970-01-01T00:00:04.000+0000: 1970-01-01T00:00:04.000+01004.000: [GC cleanup, 0.0040000 secs]\n",
           "Young 1000 1000; Full 2000 2000; Remark 3000 3000; Cleanup 4000 4000", "Young; Full 40; Concurrent Cycle");
    addRow("the application's output",
           "[GC] is on\n[GC thread] up\n1.000: [GC (Allocation Failure) list=[1, \x1b[0m\nqueue] took [3.5 ms]\n"
           "[PSYoungGen: 70K->7K(80K)] 90K->30K(200K), 0.0020000 secs]\n",
           "Young 1000 2000", "Young (Allocation Failure) 30");
}

void addRowsOfCms()
{
    addRow("a long concurrent mode failure",
           "100.000: [GC 100.000: [ParNew (promotion failed): 80K->80K(80K), 1.0000000 secs]101.000: [CMS [2 "
           "iterations, 1 waits, 9 cards)] 130.000: [CMS-concurrent-mark: 5.000/31.000 secs] (CMS-concurrent-mark "
           "yielded 0 times)\n (concurrent mode failure): 99K->50K(120K), 39.0000000 secs] 170K->50K(200K), "
           "[CMS Perm : 5K->5K(8K)] icms_dc=5 , 40.0000000 secs]\n",
           "Full 100000 40000000", "Full 50!; Concurrent Cycle");
    addRow("a concurrent line before the generation's",
           "1.000: [GC 1.001: [CMS-concurrent-sweep: 0.100/0.200 secs]\n1.001: [CMS-concurrent-reset-start]\n"
           "1.001: [ParNew: 70K->7K(80K), 0.0010000 secs] 90K->30K(200K), 0.0030000 secs]\n",
           "Young 1000 3000", "Young 30; Concurrent Cycle");
    addRow("a cycle without causes",
           "1.000: [GC [1 CMS-initial-mark: 60K(120K)] 90K(200K), 0.0010000 secs]\n"
           "2.000: [GC[YG occupancy: 30 K (80 K)]2.000: [GC 2.000: [ParNew: 30K->3K(80K), 0.0010000 secs] "
           "90K->63K(200K), 0.0020000 secs]\n2.002: [Rescan (non-parallel) 2.002: [root rescan, 0.0010000 secs], "
           "0.0020000 secs] [1 CMS-remark: 60K(120K)] 63K(200K), 0.0050000 secs]\n",
           "Initial Mark 1000 1000; Remark 2000 5000", "Concurrent Cycle 63");
    addRow("cycles without details",
           "1.000: [ParNew 90K->30K(200K), 0.0020000 secs]\n2.000: [GC 40K(200K), 0.0010000 secs]\n"
           "3.000: [GC 3.000: [GC 50K->35K(200K), 0.0020000 secs]\n 35K(200K), 0.0040000 secs]\n"
           "4.000: [GC 45K(200K), 0.0010000 secs]\n",
           "Young 1000 2000; Initial Mark or Remark 2000 1000; Remark 3000 4000; Initial Mark or Remark 4000 1000",
           "Young 30; Concurrent Cycle 35; Concurrent Cycle");
    addRow("PrintCMSStatistics without details",
           "1.000: [GC  (Survivor:0chunks) Finished scan work in 0th thread: 0.000 sec\n 40K(200K), 0.0010000 secs]\n"
           "2.000: [GC {Heap before GC invocations=1 (full 1):\n2.000: [GC 0[3]: 1/2/3\n 50K->35K(200K), 0.0020000 "
           "secs]\n}\n 35K(200K), 0.0040000 secs]\n",
           "Initial Mark or Remark 1000 1000; Remark 2000 4000", "Concurrent Cycle 35");
    addRow("precleaning ends inside a pause",
           "0.999: [Preclean SoftReferences1.000: [GC (Allocation Failure) , 0.0000100 secs]1.000: [ParNew: "
           "70K->7K(80K), 0.0010000 secs] 90K->30K(200K), 0.0020000 secs]\n",
           "Young 1000 2000", "Young (Allocation Failure) 30");
}

void addRowsOfOtherCollectors()
{
    addRow("G1 with a decimal comma",
           "1,000: [GC pause (G1 Evacuation Pause) (young)1,001: [GC concurrent-mark-end, 0,5000000 secs]\n"
           " 1,001: [G1Ergonomics (CSet Construction) finish, target: 9,00 ms]\n (to-space exhausted), 0,0200000 "
           "secs]\n [GC Worker Start (ms): 1,0 2,0\n Avg: 1,5]\n"
           " [Eden: 8,0K(8,0K)->0,0B(8,0K) Survivors: 0,0B->1,0K Heap: 90,0K(200,0K)->30,0K(200,0K)]\n"
           "2,000: [GC remark 2,000: [GC ref-proc, 0,0010000 secs] 2,001: [Unloading, 0,0010000 secs], 0,0030000 "
           "secs]\n3,000: [GC cleanup 40K->35K(200K), 0,0010000 secs]\n"
           "3,500: [GC concurrent-string-deduplication, 9,0K->2,0K(7,0K), avg 70,0%, 0,0001000 secs]\n",
           "Young 1000 20000; Remark 2000 3000; Cleanup 3000 1000",
           "Young (G1 Evacuation Pause) 30!; Concurrent Cycle 35");
    addRow("G1 of JDK 6",
           "1.000: [GC pause (partial) (to-space overflow), 0.00200000 secs]\n   [ 90K->30K(200K)]\n"
           "2.000: [GC pause (young)-- 95K->95K(200K), 0.0030000 secs]\n",
           "Mixed 1000 2000; Young 2000 3000", "Mixed 30!; Young 95!");
    addRow("Parallel's failed promotion",
           "1.000: [GC-- [PSYoungGen: 70K->70K(80K)] 170K->190K(200K), 0.0020000 secs]\n"
           "2.000: [GC (Allocation Failure) --[PSYoungGen: 70K->70K(80K)] 170K->180K(200K), 0.0030000 secs]\n",
           "Young 1000 2000; Young 2000 3000", "Young 190!; Young (Allocation Failure) 180!");
    addRow("Shenandoah",
           "1.000: [Concurrent reset, start]\n1.001: [Concurrent reset 90K->90K(200K), 1.000 ms]\n"
           "1.001: [Pause Init Mark, start]\n1.003: [Pause Init Mark, 2.000 ms]\n"
           "2.000: [Pause Full, start]\n2.009: [Pause Full 190K->40K(200K), 9.000 ms]\n",
           "Init Mark 1001 2000; Full 2000 9000", "Concurrent Cycle 90; Full 40");
    addRow("date stamps only",
           "1970-01-01T01:00:01.000+0100: [GC (System.gc()) [PSYoungGen: 7K->1K(80K)] 9K->3K(200K), 0.0020000 secs]\n",
           "Young 1000 2000", "Young (System.gc()) 3");
    addRow("a native image",
           "[[991 GC: before  epoch: 1  cause: CollectOnAllocation]\n"
           "[Incremental GC (CollectOnAllocation) 90K->30K, 0.0020000 secs]\n [999 GC: after   epoch: 1\n"
           "  collection time: 2000000 nanoSeconds]]\n[Full GC (java.lang.System.gc()) 50K->20K, 0.0030000 secs]\n",
           "Incremental GC 0 2000; Full 2 3000",
           "Incremental (CollectOnAllocation) 30; Full (java.lang.System.gc()) 20");
    addRow("a native image with stamps", "[1002 msec: Incremental GC (CollectOnAllocation) 90K->30K, 0.0020000 secs]\n",
           "Incremental GC 1000 2000", "Incremental (CollectOnAllocation) 30");
}

} // namespace

class Jdk8LogsTest : public QObject {
    Q_OBJECT

private slots:
    void records_data()
    {
        QTest::addColumn<QByteArray>("log");
        QTest::addColumn<QString>("pauses");
        QTest::addColumn<QString>("collections");
        addRowsOfInterleavedOptions();
        addRowsOfCms();
        addRowsOfOtherCollectors();
    }

    void records()
    {
        QFETCH(QByteArray, log);
        const jvm::JvmReading reading = readingOf(log);
        QCOMPARE(reading.recordings.size(), 1U);
        QTEST(pausesOf(reading.recordings[0].jvm), "pauses");
        QTEST(collectionsOf(reading.recordings[0].jvm), "collections");
        QVERIFY(reading.diagnostics.empty());
    }

    void cpuTimesGoToTheirOwnPause()
    {
        const jvm::JvmReading reading =
            readingOf("1.000: [GC [PSYoungGen: 7K->1K(8K)] 9K->3K(20K), 0.0300000 secs] [Times: user=0.01 sys=0.25, "
                      "real=0.03 secs]\n"
                      "2.000: [GC 2.000: [ParNew2.001: [CMS-concurrent-mark: 0.1/0.2 secs] [Times: user=9.00 "
                      "sys=9.00, real=9.00 secs]\n: 7K->1K(8K), 0.0100000 secs] 9K->3K(20K), 0.0200000 secs]\n"
                      "2.900: [CMS-concurrent-sweep: 0.1/0.2 secs] [Times: user=8.00 sys=8.00, real=8.00 secs]\n"
                      "3,000: [GC pause (young), 0,0400000 secs]\n3,040: [GC concurrent-mark-end, 0,1000000 secs]\n"
                      " [Times: user=0,07 sys=0,00, real=0,04 secs]\n");
        QStringList times;
        for (const GcPause& pause : reading.recordings.at(0).jvm.pauses) {
            const GcCpuTimes cpu = pause.cpuTimes.value_or(GcCpuTimes{-1ms, -1ms, -1ms});
            times << QString("%1 %2 %3").arg(cpu.user / 1ms).arg(cpu.system / 1ms).arg(cpu.real / 1ms);
        }
        QCOMPARE(times, QStringList({"10 250 30", "-1 -1 -1", "70 0 40"}));
    }

    void unstampedStopsLieBetweenTheirNeighbours()
    {
        const auto ran = [](const char* seconds) { return QByteArray("Application time: ") + seconds + " seconds\n"; };
        jvm::JvmReading reading = readingOf(ran("0.500") + stopped("0.003") + ran("0.200") + youngAt("1.000") +
                                            stopped("0.012") + ran("0.100") + stopped("0.004") + ran("0.884") +
                                            youngAt("2.000") + stopped("0.012") + ran("0.300") + stopped("0.005"));
        QCOMPARE(reading.recordings.size(), 1U);
        QCOMPARE(stopsOf(reading.recordings[0].jvm), "795+3 998+12 1110+4 1998+12 2310+5");
        QCOMPARE(pausesOf(reading.recordings[0].jvm), "Young 1000 10000; Young 2000 10000");

        reading =
            readingOf(youngAt("1.000") + stopped("0.012") + stopped("0.004") + youngAt("2.000") + stopped("0.012"));
        QCOMPARE(stopsOf(reading.recordings.at(0).jvm), "998+12 1502+4 1998+12");
    }

    void stoppedTimeAloneRecordsNoPauses()
    {
        const jvm::JvmReading reading = readingOf("1.000: " + stopped("0.012"));
        QCOMPARE(stopsOf(reading.recordings.at(0).jvm), "988+12");
        QVERIFY(!reading.recordings[0].jvm.recorded.pauses);
    }

    void brokenRecordsAreCounted_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::newRow("no end") << QByteArray("2.000: [GC 2.000: [ParNew\n- age 1: 8 bytes, 8 total\n");
        QTest::newRow("a remark's beginning") << QByteArray("2.000: [GC (CMS Final Remark) \n");
        QTest::newRow("wrapped size") << QByteArray("2.000: [GC 90K->3\n0K(200K), 0.0070000 secs]\n");
        QTest::newRow("no beginning") << QByteArray(
            ": 70K->7K(80K), 0.0010000 secs] 90K->30K(200K), 0.0020000 secs]\n");
        QTest::newRow("wrapped length") << QByteArray("2.000: [GC pause (young), 0.\n0070000 secs]\n");
        QTest::newRow("negative length") << QByteArray("2.000: [GC 90K->30K(200K), -0.0070000 secs]\n");
        QTest::newRow("wrapped stop") << "2.000: " + stopped("0.012").insert(40, '\n');
        QTest::newRow("only announced") << QByteArray("2.000: [Pause Final Mark, start]\n");
    }

    void brokenRecordsAreCounted()
    {
        QFETCH(QByteArray, text);
        const std::unique_ptr<jvm::Jdk8Reader> reader = jvm::makeJdk8Reader();
        std::int64_t number = 0;
        for (const QByteArray& line : (youngAt("1.000") + text + youngAt("3.000")).split('\n'))
            reader->read(line.toStdString(), ++number);
        QCOMPARE(pausesOf(reader->finish().recordings.at(0).jvm), "Young 1000 10000; Young 3000 10000");
        QCOMPARE(reader->unread.count, 1);
        QVERIFY(reader->unread.first == 2 || reader->unread.first == 3);
    }

    /// Wherever lines are broken, each pause has its true length or the user is warned.
    void brokenLinesNeverGiveOtherPauses()
    {
        const QByteArray whole = readFile(sourcePath("tests/data/jvm/jdk8-cms.log"));
        const auto lengthsOf = [](const jvm::JvmReading& reading) {
            std::vector<Duration> lengths;
            for (const jvm::JvmRecording& recording : reading.recordings) {
                for (const GcPause& pause : recording.jvm.pauses)
                    lengths.push_back(pause.range.length());
            }
            std::sort(lengths.begin(), lengths.end());
            return lengths;
        };
        const std::vector<Duration> truth = lengthsOf(readingOf(whole));
        QCOMPARE(truth.size(), 4U);
        for (qsizetype at = 0; at < whole.size(); ++at) {
            const jvm::JvmReading reading = readingOf(QByteArray(whole).insert(at, '\n'));
            QVERIFY2(lengthsOf(reading) == truth || !reading.diagnostics.empty(), whole.left(at).right(60));
        }
    }

    void referenceLogs_data()
    {
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("figures");
        const QString others = unpacked(referencePath("faults/public-gc-logs.tar.xz"));
        SKIP_WITHOUT(others);
        const QRegularExpression ofThisGrammar("^(gcviewer-SampleSun|garbagecat|gctoolkit|cms-fls|jdk7|native-image)");
        for (const QString& folder :
             {others + "/gc-logs/", unpacked(referencePath("faults/own.tar.xz")) + "/faults/jvm/"}) {
            for (const TsvRow& row : readTsv(folder + "EXPECTED.tsv")) {
                if (row["file"].contains(ofThisGrammar)) {
                    QTest::newRow(qPrintable(row["file"]))
                        << folder + row["file"]
                        << row["pauses"] + ' ' + row["pause_total_ns"] + ' ' + row["pause_max_ns"];
                }
            }
        }
    }

    void referenceLogs()
    {
        QFETCH(QString, path);
        const jvm::JvmReading reading = readingOf(readFile(path));
        QCOMPARE(reading.recordings.size(), 1U);
        const std::vector<GcPause>& pauses = reading.recordings[0].jvm.pauses;
        Duration total{};
        Duration longest{};
        for (const GcPause& pause : pauses) {
            total += pause.range.length();
            longest = std::max(longest, pause.range.length());
        }
        QTEST(QString("%1 %2 %3").arg(pauses.size()).arg(total.count()).arg(longest.count()), "figures");
    }
};

STALLVIEW_TEST(Jdk8LogsTest)
#include "jdk8_logs_test.moc"
