#include "tests/jvm/jvm_helpers.h"
#include "tests/support/test_registry.h"

#include <QDir>
#include <QRegularExpression>

using namespace stallview;
using namespace stallview::test;

namespace {

QStringList filesInReference(const QString& folder, const QString& pattern = "*")
{
    QStringList files;
    for (const QFileInfo& file : QDir(jvmReference(folder)).entryInfoList({pattern}, QDir::Files, QDir::Name))
        files << file.filePath();
    if (files.isEmpty())
        qFatal("The reference data has no %s/%s", qPrintable(folder), qPrintable(pattern));
    return files;
}

QByteArray linesMatching(const QByteArray& log, const QString& pattern)
{
    return QString(log).split('\n').filter(QRegularExpression(pattern)).join('\n').toUtf8() + '\n';
}

QByteArray withUptimeOnly(const QByteArray& log)
{
    return QString(log)
        .replace(QRegularExpression(R"(^\[[^\]]+\](\[[^\]]+\])\[\d+\]\[\d+\])", QRegularExpression::MultilineOption),
                 "\\1")
        .toUtf8();
}

} // namespace

class JvmMergeTest : public QObject {
    Q_OBJECT

    const QString m_flight = recording("jvm-g1") + "/app.jfr";
    const QString m_log = recording("jvm-g1") + "/gc.log";

private slots:
    void flightRecordingAndLogCountEachPauseOnce_data()
    {
        QTest::addColumn<QString>("flight");
        QTest::addColumn<QString>("log");
        QTest::newRow("jvm-g1") << m_flight << m_log;
        if (const QString folder = recording("jvm-tsc"); !folder.isEmpty())
            QTest::newRow("jvm-tsc") << folder + "/app.jfr" << folder + "/gc.log";
        if (jvmReference("recorded").isEmpty())
            return;
        for (const QString& flight : filesInReference("recorded/jfr")) {
            const QString name = QFileInfo(flight).baseName();
            QTest::addRow("%s", qPrintable(name)) << flight << jvmReference("recorded/gc-logs/" + name + ".gc.log");
        }
    }
    void flightRecordingAndLogCountEachPauseOnce()
    {
        QFETCH(QString, flight);
        QFETCH(QString, log);
        const Trace both = withJvmFiles({log, flight});
        const Trace logged = withJvmFiles({log});
        const Trace flown = withJvmFiles({flight});
        QCOMPARE(both.jvms.size(), 1U);
        const Jvm& jvm = *both.jvms.front();
        QCOMPARE(brokenPromiseOf(jvm), "");
        QCOMPARE(warningsOf(both), "");
        // The log starts first and ends last.
        QCOMPARE(jvm.pauses.size(), logged.jvms.front()->pauses.size());
        QCOMPARE(jvm.collections.size(), logged.jvms.front()->collections.size());
        for (const GcPause& pause : flown.jvms.front()->pauses) {
            const std::span<const GcPause> same = eventsOverlapping(jvm.pauses, pause.range);
            QVERIFY(same.size() == 1 && same[0].range == pause.range);
        }
        const analysis::GcSummary gc = gcOf(both);
        QCOMPARE(gc.safepoints, std::max(gcOf(logged).safepoints, gcOf(flown).safepoints));
    }

    void runsOfOneProgramStayApart()
    {
        SKIP_WITHOUT(jvmReference("recorded"));
        const QStringList flights = filesInReference("recorded/jfr");
        const QStringList logs = filesInReference("recorded/gc-logs");
        const Trace trace = withJvmFiles(flights + logs);
        // Every flight recording has a log, and two logs have no flight recording.
        QCOMPARE(std::ssize(trace.jvms), logs.size());
        for (const auto& jvm : trace.jvms)
            QCOMPARE(QFileInfo(jvm->files.front()).baseName(), QFileInfo(jvm->files.back()).baseName());
    }

    void copiesCountOnce()
    {
        const QByteArray log = readFile(m_log);
        const QByteArray flight = readFile(m_flight);
        for (const QByteArrayList& copies : {QByteArrayList{log, log}, {log, withUptimeOnly(log)}, {flight, flight}}) {
            const Trace once = withJvmContents({copies.front()});
            const Trace twice = withJvmContents(copies);
            QCOMPARE(twice.jvms.size(), 1U);
            QCOMPARE(gcOf(twice).pauseLengths, gcOf(once).pauseLengths);
            QCOMPARE(gcOf(twice).collections, gcOf(once).collections);
            QCOMPARE(gcOf(twice).statistics.value(GcStatistic::MarkTime),
                     gcOf(once).statistics.value(GcStatistic::MarkTime));
            QCOMPARE(twice.jvms.front()->compilations.size(), once.jvms.front()->compilations.size());
        }
    }

    void safepointsInAFileOfTheirOwnJoinThePauses()
    {
        for (const QByteArray& log : {readFile(m_log), withUptimeOnly(readFile(m_log))}) {
            const Trace trace = withJvmContents({linesMatching(log, R"(\[safepoint)"), linesMatching(log, R"(\[gc)")});
            const analysis::GcSummary whole = gcOf(withJvmContents({log}));
            QCOMPARE(trace.jvms.size(), 1U);
            QCOMPARE(gcOf(trace).pauseLengths, whole.pauseLengths);
            QCOMPARE(gcOf(trace).safepoints, whole.safepoints);
        }
    }

    void logRotatedAtAnyLineGivesTheWhole()
    {
        for (const QByteArray& log : {readFile(m_log), withUptimeOnly(readFile(m_log))}) {
            const analysis::GcSummary whole = gcOf(withJvmContents({log}));
            const QByteArrayList lines = log.trimmed().split('\n');
            QVERIFY(lines.size() / 2 > 60);
            for (qsizetype first = 60; first < lines.size() / 2; first += 13) {
                const auto part = [&](qsizetype from, qsizetype count) {
                    return lines.mid(from, count).join('\n') + '\n';
                };
                const Trace trace = withJvmContents({part(2 * first, -1), part(0, first), part(first, first)});
                QVERIFY2(trace.jvms.size() == 1, qPrintable(QString::number(first)));
                QCOMPARE(warningsOf(trace), "");
                const analysis::GcSummary joined = gcOf(trace);
                QCOMPARE(joined.pauseLengths, whole.pauseLengths);
                QCOMPARE(joined.collections, whole.collections);
                QCOMPARE(joined.globalCollections, whole.globalCollections);
            }
        }
    }

    void missingRotatedFileIsReported()
    {
        const QByteArrayList lines = readFile(m_log).split('\n');
        const Trace trace = withJvmContents({lines.mid(0, 150).join('\n') + '\n', lines.mid(400).join('\n')});
        QCOMPARE(trace.jvms.size(), 1U);
        QVERIFY(warningsOf(trace).contains("a part of the run before this file is missing"));
    }

    void restartInOneFileIsASecondRun()
    {
        const QByteArray log = withUptimeOnly(readFile(m_log));
        const QByteArray other =
            linesMatching(log, "Using G1") + "[9.000s][info][gc] GC(0) Pause Full (System.gc()) 9M->1M(64M) 5.000ms\n";
        const Trace trace = withJvmContents({log + other});
        QCOMPARE(trace.jvms.size(), 2U);
        QVERIFY(trace.jvms[0]->name != trace.jvms[1]->name);
        QCOMPARE(gcOf(trace).collections, gcOf(withJvmContents({log})).collections + 1);
    }

    void referenceSets_data()
    {
        QTest::addColumn<QString>("folder");
        QTest::addColumn<QString>("pattern");
        QTest::addColumn<int>("runs");
        QTest::addColumn<int>("pauses");
        QTest::newRow("unified") << "recorded/gc-logs/rotated"
                                 << "*" << 1 << 13 + 13 + 13;
        QTest::newRow("restarted") << "public/hotspot-unified/restarted"
                                   << "*" << 3 << 65 + 45 + 3;
        QTest::newRow("OMR") << "recorded/omr"
                             << "rotated.*" << 1 << 4 + 4;
        QTest::newRow("repository") << "recorded/killed/repository/2027_01_02_13_23_48_10702"
                                    << "*" << 1 << 400 + 346;
    }
    void referenceSets()
    {
        QFETCH(QString, folder);
        QFETCH(QString, pattern);
        SKIP_WITHOUT(jvmReference(folder));
        const Trace trace = withJvmFiles(filesInReference(folder, pattern));
        QTEST(static_cast<int>(trace.jvms.size()), "runs");
        QTEST(static_cast<int>(gcOf(trace).pauseLengths.size()), "pauses");
    }

    void rotatedJdk8LogsAreOneRun()
    {
        SKIP_WITHOUT(jvmReference("public"));
        const QStringList files = filesInReference("public/hotspot-jdk8/rotated");
        qsizetype lines = 0;
        for (const QString& file : files)
            lines += QString(readFile(file)).split('\n').filter(": [GC (").size();
        const Trace trace = withJvmFiles(files);
        QCOMPARE(trace.jvms.size(), 1U);
        QCOMPARE(std::ssize(trace.jvms.front()->pauses), lines);
    }
};

STALLVIEW_TEST(JvmMergeTest)
#include "merge_test.moc"
