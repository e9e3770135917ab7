#include "core/jvm/logs/log_input.h"
#include "core/load/jvm_file.h"
#include "tests/jvm/jvm_helpers.h"
#include "tests/support/test_registry.h"

#include <QRegularExpression>
#include <QStringEncoder>

using namespace stallview;
using namespace stallview::test;

namespace {

/// Written for these tests, after the formats' rules.
QByteArray madeUpLog(const QString& name)
{
    return readFile(sourcePath("tests/data/jvm/" + name));
}

/// Each collection's kind, pause total and longest pause, in microseconds.
QStringList pauseTimesOf(const Jvm& jvm)
{
    QStringList times;
    for (const Collection& one : jvm.collections)
        times << one.kind + QString(" %1 %2").arg(nsOf(one.pauseTotal) / 1000).arg(nsOf(one.longestPause) / 1000);
    return times;
}

/// An OpenJ9 pause of `lengthMs` in the given second, with an increment of 10 ms for each cycle's id and type.
QByteArray verboseGcPause(int& id, int second, int lengthMs, const std::vector<std::pair<int, QString>>& cycles)
{
    const auto element = [&](const QString& text, int millis) {
        const QTime time = QTime(10, 0, second).addMSecs(millis);
        return QString("<%1 id=\"%2\" timestamp=\"2026-01-05T%3\" />\n")
            .arg(text, QString::number(++id), time.toString(Qt::ISODateWithMs));
    };
    QString text = element("exclusive-start", 0);
    int elapsed = 0;
    for (const auto& [cycle, type] : cycles) {
        const QString attributes = QString(R"( type="%1" contextid="%2")").arg(type).arg(cycle);
        text += element("gc-start" + attributes, elapsed);
        text += element("gc-end durationms=\"10.000\"" + attributes, elapsed += 10);
    }
    return (text + element(QString("exclusive-end durationms=\"%1.000\"").arg(lengthMs), lengthMs)).toUtf8();
}

/// All that a text log can say, to compare one way of saving it with another.
QString digestOfLog(const QByteArray& log)
{
    const Trace trace = withJvmContents({log});
    QStringList lines{warningsOf(trace)};
    const auto add = [&](TimeRange range, const QString& name, std::int64_t number) {
        lines << QString("%1 %2 %3 ").arg(toNs(range.begin)).arg(toNs(range.end)).arg(number) + name;
    };
    for (const auto& jvm : trace.jvms) {
        add(jvm->extent, jvm->collectorName(), std::ssize(jvm->heap));
        for (const JvmStop& stop : jvm->stops)
            add(stop.range, jvm->stopName(stop), nsOf(stop.timeToSafepoint));
        for (const Collection& collection : jvm->collections)
            add(collection.range, collection.kind + collection.cause,
                collection.usedAfter.value_or(0) + collection.statistics.value(GcStatistic::MarkTime).value_or(0));
    }
    return lines.join('\n');
}

} // namespace

class JvmLogsTest : public QObject {
    Q_OBJECT

private slots:
    void savingChangesNothing_data()
    {
        QTest::addColumn<QByteArray>("log");
        QTest::newRow("unified") << readFile(recording("jvm-g1") + "/gc.log");
        QTest::newRow("JDK 8") << madeUpLog("jdk8-cms.log");
        QTest::newRow("XML") << madeUpLog("openj9-global.xml");
    }
    void savingChangesNothing()
    {
        QFETCH(QByteArray, log);
        const QString clean = digestOfLog(log);
        QVERIFY(clean.startsWith('\n') && clean.count('\n') > 3);
        QCOMPARE(digestOfLog(QByteArray(log).replace("\n", "\r\n")), clean);
        QCOMPARE(digestOfLog(QByteArray(log).replace("\n", "\r")), clean);
        QCOMPARE(digestOfLog("\xef\xbb\xbf" + log), clean);
        for (const auto encoding : {QStringConverter::Utf16LE, QStringConverter::Utf16BE})
            QCOMPARE(digestOfLog(QStringEncoder(encoding, QStringConverter::Flag::WriteBom).encode(QString(log))),
                     clean);
        QCOMPARE(digestOfLog(QString(log).replace(QRegularExpression(R"((\d)\.(\d))"), "\\1,\\2").toUtf8()), clean);
        const QByteArray noise = "\n[2027-01-02T09:00:00.000+0000][INFO] Pause Young 3M->1M(9M) 5.0ms\n"
                                 "\tat a.B.<init>(B.java:3) [x <b a=\"1\"> & \xff ]]\n";
        QCOMPARE(digestOfLog(noise + QByteArray(log).replace("\n", noise)), clean);
        QCOMPARE(digestOfLog(QByteArray(log).replace("\n", "\nworking... ") + '\n'), clean);
        // logrotate's copytruncate leaves zeros where the old text was.
        QCOMPARE(digestOfLog(QByteArray(3'000'001, '\0') + log), clean);
        // Wherever a block ends, in a line or a tag.
        for (qsizetype shift = 1; shift < 900; shift += 37) {
            const QByteArray blank(jvm::LogInput::blockBytes - log.size() / 2 - shift, '\n');
            QVERIFY(!blank.isEmpty());
            QCOMPARE(digestOfLog(blank + log), clean);
        }
    }

    void anyDecorators_data()
    {
        QTest::addColumn<QByteArray>("decorators");
        QTest::addColumn<qint64>("endNs");
        const qint64 epoch = 1'798'896'242'632'500'000;
        QTest::newRow("uptime") << QByteArray("[2.500s] ") << qint64{2'500'000'000};
        QTest::newRow("padded") << QByteArray("[2.500s][info ][gc      ] ") << qint64{2'500'000'000};
        QTest::newRow("uptimemillis") << QByteArray("[2500ms] ") << qint64{2'500'500'000};
        QTest::newRow("uptimenanos") << QByteArray("[2500000123ns][gc] ") << qint64{2'500'000'123};
        QTest::newRow("time") << QByteArray("[2027-01-02T18:54:02.632+0530] ") << epoch;
        QTest::newRow("timemillis") << QByteArray("[1798896242632ms] ") << epoch;
        QTest::newRow("all")
            << QByteArray("[2027-01-02T05:24:02.632-0800][2027-01-02T13:24:02.632+0000][2.500s][1798896242632ms]"
                          "[2500ms][99002500000123ns][2500000123ns][10-0-0-1.host][231][241][info][gc] ")
            << epoch;
        QTest::newRow("none") << QByteArray() << qint64{-1};
        QTest::newRow("no time") << QByteArray("[info][gc] ") << qint64{-1};
    }
    void anyDecorators()
    {
        QFETCH(QByteArray, decorators);
        QFETCH(qint64, endNs);
        const Trace trace =
            withJvmContents({decorators + "GC(7) Pause Young (Mixed) (G1 Evacuation Pause) 24M->3M(64M) 12.345ms\n"});
        QCOMPARE(trace.jvms.size(), 1U);
        const Jvm& jvm = *trace.jvms.front();
        QCOMPARE(gcOf(trace).pauseLengths, std::vector{Duration(12'345us)});
        QCOMPARE(jvm.clock.isPlaced() ? toNs(jvm.pauses.front().range.end) : -1, endNs);
        QCOMPARE(gcOf(trace).throughput.has_value(), endNs >= 0);
        const Collection& collection = jvm.collections.front();
        QCOMPARE(collection.kind + '|' + collection.cause, "Mixed|G1 Evacuation Pause");
        QCOMPARE(collection.usedBefore, 24 << 20);
    }

    void jdk8RecordsSpanLinesAndNest()
    {
        const Trace trace = withJvmContents({madeUpLog("jdk8-cms.log")});
        const Jvm& jvm = *trace.jvms.front();
        QStringList pauses;
        for (const GcPause& pause : jvm.pauses)
            pauses << pause.name + ' ' + QString::number(pause.range.length() / 1us);
        QCOMPARE(pauses, QStringList({"Pause Young 10000", "Pause Initial Mark 2000", "Pause Remark 7000",
                                      "Pause Full 300000"}));
        // The remark's 7 ms include the 4 of the young collection inside it.
        QCOMPARE(pauseTimesOf(jvm),
                 QStringList({"Young 10000 10000", "Concurrent Cycle 9000 7000", "Full 300000 300000"}));
        QCOMPARE(jvm.stops.front().range.length(), 12ms);
        QCOMPARE(nsOf(jvm.stops.front().timeToSafepoint), 500'000);
        QCOMPARE(jvm.collections.front().usedAfter, 1200 << 10);
        QCOMPARE(jvm.collections.back().usedBefore, 3900 << 10);
        QCOMPARE(gcOf(trace).statistics.value(GcStatistic::SweepTime), 50'000'000);
    }

    void verboseGcStatistics()
    {
        const Trace trace = withJvmContents({madeUpLog("openj9-global.xml")});
        const Jvm& jvm = *trace.jvms.front();
        const Collection& cycle = jvm.collections.front();
        QCOMPARE(QStringList({cycle.cause, jvm.text(cycle.compactReason), jvm.text(cycle.fixupReason)}),
                 QStringList({"explicit", "heap fragmented", "class unloading"}));
        QCOMPARE(cycle.usedBefore, 900);
        QCOMPARE(cycle.statistics.value(GcStatistic::WorkPacketOverflows), 2);
        QCOMPARE(cycle.statistics.value(GcStatistic::PacketsAtOverflow), 33);
        QCOMPARE(cycle.statistics.value(GcStatistic::StallTime), 750'000);
        QVERIFY(!cycle.statistics.value(GcStatistic::SweepTime));
        QCOMPARE(jvm.stops.front().range.length(), 21'500us);
        // Summer time ends between the two pauses.
        QCOMPARE(jvm.pauses.back().range.begin - jvm.pauses.front().range.begin, 2s);
    }

    void verboseGcCyclesShareOutWholePauses()
    {
        const QByteArray head = "<verbosegc xmlns=\"http://www.ibm.com/j9/verbosegc\" version=\"x\">\n";
        int id = 0;
        QByteArray first = head + verboseGcPause(id, 1, 289, {{101, "scavenge"}});
        first += verboseGcPause(id, 2, 25, {{102, "scavenge"}, {103, "global"}});
        first += verboseGcPause(id, 3, 12, {{104, "global mark phase"}});
        const QByteArray second = verboseGcPause(id, 4, 14, {{104, "global mark phase"}});
        // The same whether or not the log was rotated within the last cycle.
        for (const Trace& trace : {withJvmContents({first + second}), withJvmContents({first, head + second})}) {
            QCOMPARE(trace.jvms.size(), 1U);
            QCOMPARE(pauseTimesOf(*trace.jvms.front()),
                     QStringList({"scavenge 289000 289000", "scavenge 10000 10000", "global 15000 15000",
                                  "global mark phase 26000 14000"}));
            QCOMPARE(gcOf(trace).statistics.value(GcStatistic::CollectorTime), 50'000'000);
        }
    }

    void metronomeQuanta()
    {
        const analysis::GcSummary gc = gcOf(withJvmContents({madeUpLog("openj9-metronome.xml")}));
        QCOMPARE(gc.collections, 1);
        QVERIFY(!gc.pausesRecorded && !gc.pausePercentile(0.5));
        QCOMPARE(nsOf(gc.pauseTotal), 70'000'000);
        QCOMPARE(nsOf(gc.longestPause), 3'500'000);
        QCOMPARE(gc.statistics.value(GcStatistic::Quanta), 25);
        QCOMPARE(gc.statistics.value(GcStatistic::SweepTime), 10'000'000);
        QCOMPARE(gc.statistics.value(GcStatistic::LongestExclusiveAccess), 300'000);
        QCOMPARE(gc.statistics.value(GcStatistic::DirectObjectOverflows), 7);
        QCOMPARE(gc.statistics.value(GcStatistic::NondeterministicSweepRegions), 12);
    }

    void unreadFormatsAreNamed_data()
    {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("named");
        QTest::newRow("JFR 0.9") << QByteArray("FLR\0\0\0\0\x09....", 12) << "format 0.9";
        QTest::newRow("JFR 1.0") << QByteArray("FLR\0\0\1\0\0....", 12) << "format 1.0";
        QTest::newRow("old J9") << QByteArray("<verbosegc version=\"2009\">\n<af type=\"tenured\" id=\"1\">")
                                << "old IBM J9";
        QTest::newRow("OpenJ9 JIT") << QByteArray("+ (warm) a/B.c(I)V @ 00007F00-00007F80\n") << "OpenJ9 JIT log";
        QTest::newRow("PrintCompilation")
            << QByteArray("     52    1       3       a.B::c (13 bytes)\n") << "PrintCompilation";
        QTest::newRow("jit+compilation")
            << QByteArray("[0.02s][debug][jit,compilation]    1       3       a.B::c (13 bytes)\n")
            << "PrintCompilation";
        QTest::newRow("LogCompilation") << QByteArray("<hotspot_log version='160 1' process='7'>") << "LogCompilation";
    }
    void unreadFormatsAreNamed()
    {
        QFETCH(QByteArray, content);
        QFETCH(QString, named);
        const QTemporaryDir folder;
        writeFile(folder.filePath("file"), content);
        QVERIFY(load::isJvmFile(folder.filePath("file")));
        const Trace trace = withJvmContents({content});
        QVERIFY(trace.jvms.empty());
        QVERIFY2(warningsOf(trace).contains(named) && warningsOf(trace).contains("Record"),
                 qPrintable(warningsOf(trace)));
    }

    void otherFilesAreNotTakenForLogs()
    {
        for (const char* name : {"/truth.txt", "/kernel/metadata"})
            QVERIFY(!load::isJvmFile(recording("jvm-g1") + name));
        QVERIFY(load::isJvmFile(recording("jvm-g1") + "/gc.log"));
    }
};

STALLVIEW_TEST(JvmLogsTest)
#include "logs_test.moc"
