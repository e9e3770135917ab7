#include "core/analysis/findings.h"
#include "core/report/finding_tables.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

using namespace stallview;

class RecordedFindingsTest : public QObject {
    Q_OBJECT

    /// Null without the reference data.
    static TracePtr traceNamed(const QString& name)
    {
        const QString folder = test::recording(name);
        return folder.isEmpty() ? nullptr : test::load({folder});
    }

private slots:
    /// The expected values are those of each recording's truth.txt.
    void plantedStallIsAmongTheFirstThree_data()
    {
        QTest::addColumn<QStringList>("victims");
        QTest::addColumn<QString>("cause");
        QTest::addColumn<QString>("culprit");
        QTest::addColumn<int>("leastMs");
        QTest::newRow("redis-aof") << QStringList{"redis-server"} << "disk"
                                   << "tar" << 550;
        QTest::newRow("nginx-quota") << QStringList{"nginx"} << "throttled" << QString() << 500;
        QTest::newRow("python-gil") << QStringList{"python3"} << "lock"
                                    << "python3" << 550;
        QTest::newRow("sqlite-busy") << QStringList{"python3"} << "lock"
                                     << "sqlite3" << 600;
        QTest::newRow("threadirqs-softirq") << QStringList{"reader"} << "cpu-contention"
                                            << "rt-burner" << 400;
        QTest::newRow("disk-neighbor") << QStringList{"ledgerd"} << "disk"
                                       << "packer" << 100;
        QTest::newRow("inversion") << QStringList{"servo"} << "priority-inversion"
                                   << "vision" << 380;
        QTest::newRow("cyclictest") << QStringList{"cyclictest"} << "cpu-contention"
                                    << "fw-poll" << 170;
        QTest::newRow("two-hosts") << QStringList{"frontd"} << "peer"
                                   << "conn" << 440;
    }

    void plantedStallIsAmongTheFirstThree()
    {
        QFETCH(QStringList, victims);
        QFETCH(QString, cause);
        QFETCH(QString, culprit);
        QFETCH(int, leastMs);
        const TracePtr trace = traceNamed(QTest::currentDataTag());
        if (!trace)
            QSKIP("The reference data is not here");
        const analysis::Findings findings = analysis::findStalls(*trace, trace->extent);
        const auto planted = std::ranges::find_if(findings.list, [&](const analysis::Finding& finding) {
            return victims.contains(finding.victim) && analysis::causeName(finding.worst.cause()) == cause &&
                   (culprit.isEmpty() || finding.worst.culprit().name.startsWith(culprit)) &&
                   finding.worst.range.length() >= leastMs * 1ms;
        });
        QVERIFY2(planted != findings.list.end() && planted - findings.list.begin() < 3,
                 qPrintable(report::findingsText(*trace, findings)));
        QVERIFY(!planted->advice.isEmpty());
    }

    void clientAndServerAreOneFinding()
    {
        const TracePtr trace = traceNamed("redis-aof");
        if (!trace)
            QSKIP("The reference data is not here");
        const analysis::Findings findings = analysis::findStalls(*trace, trace->extent);
        QVERIFY(!findings.list.empty());
        QCOMPARE(findings.list.front().cases.size(), 2U);
        for (const char* word : {"twice", "fdatasync", "vdg", "tar", "dd", "cartd"})
            QVERIFY2(findings.list.front().sentence.contains(word), qPrintable(findings.list.front().sentence));
        QCOMPARE(std::ranges::count(findings.list, "cartd", &analysis::Finding::victim), 0);
    }

    void calmRecordingHasNone_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"calm-redis", "before", "before-again", "wget", "simple"})
            QTest::newRow(name) << name;
    }

    void calmRecordingHasNone()
    {
        QFETCH(QString, name);
        const TracePtr trace = traceNamed(name);
        if (!trace)
            QSKIP("The reference data is not here");
        const analysis::Findings findings = analysis::findStalls(*trace, trace->extent);
        QVERIFY2(findings.list.empty(), qPrintable(report::findingsText(*trace, findings)));
        QVERIFY(report::findingsText(*trace, findings).startsWith(analysis::nothingStandsOut));
    }

    void realTimeWaitOfMillisecondsIsFound()
    {
        const TracePtr trace = traceNamed("rt-16-cores");
        if (!trace)
            QSKIP("The reference data is not here");
        const analysis::Findings findings = analysis::findStalls(*trace, trace->extent);
        QVERIFY(!findings.list.empty());
        QVERIFY2(findings.list.front().sentence.contains("4.69 ms"),
                 qPrintable(report::findingsText(*trace, findings)));
        const analysis::Explanation& worst = findings.list.front().worst;
        QCOMPARE(worst.culprit().thread, trace->cpus.at(15).threadAt(worst.range.begin + 2ms));
    }

    void saturationNamesWhoFilledTheCpus()
    {
        const TracePtr trace = traceNamed("busy");
        if (!trace)
            QSKIP("The reference data is not here");
        const analysis::Findings findings = analysis::findStalls(*trace, trace->extent);
        QVERIFY(!findings.list.empty());
        QVERIFY2(findings.list.front().sentence.startsWith("hackbench saturated"),
                 qPrintable(report::findingsText(*trace, findings)));
    }

    void lostEventsComeLast()
    {
        const TracePtr trace = traceNamed("lossy");
        const analysis::Findings findings = analysis::findStalls(*trace, trace->extent);
        QVERIFY(!findings.list.empty());
        QVERIFY(findings.list.back().sentence.startsWith("The tracer lost"));
    }
};

STALLVIEW_TEST(RecordedFindingsTest)
#include "recorded_findings_test.moc"
