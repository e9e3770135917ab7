#include "core/analysis/findings.h"
#include "core/analysis/spans.h"
#include "core/analysis/why.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QRegularExpression>

namespace stallview::analysis {
namespace {

std::vector<FoundSpan> requestsOf(const Trace& trace)
{
    std::vector<FoundSpan> requests;
    forEachSpan(trace, {.range = {Time::min(), Time::max()}, .names = {"shop.Request"}},
                [&](const FoundSpan& found) { requests.push_back(found); });
    return requests;
}

/// "cause culprit: sentence" for each.
QStringList findingLines(const Trace& trace)
{
    QStringList lines;
    for (const Finding& finding : findStalls(trace, trace.extent).list)
        lines << causeName(finding.worst.cause()) + ' ' + finding.worst.culprit().name + ": " + finding.sentence;
    return lines;
}

/// A collection every two seconds for five minutes. `lineFor` gives what follows "Pause ".
QStringList findingsOfLog(const std::function<QString(int)>& lineFor)
{
    QString log = "[0.003s][info][gc] Using G1\n";
    for (int i = 0; i < 150; ++i)
        log += QStringLiteral("[%1.000s][info][gc] GC(%2) Pause %3\n").arg(2 * i + 2).arg(i).arg(lineFor(i));
    const QTemporaryDir folder;
    test::writeFile(folder.filePath("gc.log"), log.toUtf8());
    return findingLines(*test::load({folder.filePath("gc.log")}));
}

QString youngPause(int milliseconds)
{
    return QStringLiteral("Young (Normal) (G1 Evacuation Pause) 300M->100M(1024M) %1.000ms").arg(milliseconds);
}

} // namespace

class JavaTest : public QObject {
    Q_OBJECT

private slots:
    void plantedRequestsGetTheirCauses()
    {
        const QString folder = test::recording("jvm-requests");
        SKIP_WITHOUT(folder);
        const TracePtr trace = test::load({folder});
        const QHash<QString, QString> causes{{"monitor", "lock"}, {"hot", "own-work"},       {"gc", "gc"},
                                             {"backend", "peer"}, {"hog", "cpu-contention"}, {"fsync", "disk"},
                                             {"sleep", "sleep"}};
        const std::vector<FoundSpan> requests = requestsOf(*trace);
        const QRegularExpression line(R"(request id=(\d+) .* planted=(?!none)(\w+) culprit=(\d+))");
        int planted = 0;
        for (const auto& truth : line.globalMatch(QString(test::readFile(folder + "/truth.txt")))) {
            ++planted;
            const auto request = std::ranges::find(requests, truth.captured(1).toLongLong(), [&](const FoundSpan& one) {
                return fieldNamed(*trace, one, u"id").bits;
            });
            QVERIFY(request != requests.end());
            const Explanation why = explain(*trace, request->thread, request->span->range);
            QCOMPARE(causeName(why.cause()), causes.value(truth.captured(2)));
            if (why.cause() == Cause::OwnWork)
                QVERIFY2(why.culprit().name.endsWith("matchPromotions"), qPrintable(why.sentence));
            else if (why.cause() == Cause::Gc)
                QCOMPARE(why.culprit().name, "Pause Full");
            else if (truth.captured(3) != "0")
                QVERIFY2(trace->threadName(why.culprit().thread).endsWith('(' + truth.captured(3) + ')'),
                         qPrintable(why.sentence));
        }
        QCOMPARE(planted, 7);
    }

    void aFlightRecordingAloneBlamesTheHolderAndTheSocket()
    {
        const QString folder = test::recording("service");
        SKIP_WITHOUT(folder);
        const TracePtr trace = test::load({folder});
        QHash<Cause, int> counts;
        for (const FoundSpan& request : requestsOf(*trace)) {
            const Explanation why = explain(*trace, request.thread, request.span->range);
            // What JFR leaves out is not work.
            QCOMPARE(why.timeByCause[indexOf(Cause::OwnWork)].count(), 0);
            if (request.span->range.length() < 200ms)
                continue;
            ++counts[why.cause()];
            if (why.cause() == Cause::Lock) {
                QCOMPARE(why.culprit().name, "inventory-refresh");
                QCOMPARE(why.chain.back().cause, Cause::Sleep);
            } else {
                QCOMPARE(why.cause(), Cause::Network);
                QVERIFY2(why.culprit().name.contains(':'), qPrintable(why.sentence));
            }
        }
        QVERIFY(counts[Cause::Lock] > 0 && counts[Cause::Network] > 0);
    }

    void thePlantedStallIsAmongTheFirstThree_data()
    {
        QTest::addColumn<QString>("expected");
        QTest::newRow("jvm-g1") << "^cpu-contention noisy-neighbor: .* 906 ms";
        QTest::newRow("service") << "^lock inventory-refresh";
        QTest::newRow("service-virtual") << "^network localhost";
        QTest::newRow("burst-zgc") << "^gc ZGC: .*443 allocation stalls";
        QTest::newRow("burst-g1") << "^gc .*evacuation failure";
        QTest::newRow("cause-io") << "^disk .*write";
        QTest::newRow("cause-quota") << "^throttled";
        QTest::newRow("cause-stacked") << "^cpu-contention GC Thread.*behind each other";
        QTest::newRow("cause-safepoint") << "reaching the safepoint, waiting for";
        QTest::newRow("cause-swap") << "^memory";
    }

    void thePlantedStallIsAmongTheFirstThree()
    {
        QFETCH(QString, expected);
        const QString folder = test::recording(QTest::currentDataTag());
        SKIP_WITHOUT(folder);
        const QStringList lines = findingLines(*test::load({folder}));
        QVERIFY2(!lines.mid(0, 3).filter(QRegularExpression(expected)).isEmpty(), qPrintable(lines.join('\n')));
    }

    void aSaturationIsBlamedOnlyOnWhoRanThen()
    {
        const TracePtr trace = test::load({test::recording("jvm-g1")});
        int blamed = 0;
        for (const Finding& finding : findStalls(*trace, trace->extent).list) {
            if (!finding.sentence.startsWith("noisy-neighbor saturated"))
                continue;
            ++blamed;
            const TimeRange life = trace->thread(finding.worst.culprit().thread).states.extent();
            QVERIFY(std::ranges::all_of(finding.cases, [life](TimeRange one) { return one.overlaps(life); }));
        }
        QVERIFY(blamed <= 1 && !findingLines(*trace).filter("noisy-neighbor").isEmpty());
    }

    void aCalmLogHasNoFinding()
    {
        QCOMPARE(findingsOfLog([](int i) { return youngPause(20 + i % 7 * 10); }), QStringList());
    }

    void aLogTellsOfItsOutlierItsWorstMinuteAndItsLeak()
    {
        QVERIFY(findingsOfLog([](int i) { return youngPause(i == 70 ? 900 : 20); })
                    .join('\n')
                    .contains("once, for 900 ms, in Pause Young (Normal): the recording does not show why"));
        const auto withCpuTimes = [](const char* user) {
            return findingsOfLog([user](int i) {
                       return i != 70 ? youngPause(20)
                                      : youngPause(900) + "\n[142.000s][info][gc,cpu] GC(70) User=" + user +
                                            " Sys=0.00s Real=0.90s";
                   })
                .join('\n');
        };
        QVERIFY(
            withCpuTimes("0.10s").contains("ran for only 100 ms, and the recording does not show what they waited"));
        QVERIFY(withCpuTimes("3.20s").contains("ran for 3.20 s in all."));
        QVERIFY(findingsOfLog([](int i) { return youngPause(i >= 60 && i < 90 ? 500 : 100); })
                    .join('\n')
                    .contains("25.0 % of its worst minute"));
        const QStringList leaking = findingsOfLog([](int i) {
            return i % 10 == 0 ? QStringLiteral("Full (System.gc()) 900M->%1M(1024M) 200.000ms").arg(100 + 4 * i)
                               : youngPause(20);
        });
        QCOMPARE(leaking.size(), 2);
        QVERIFY(leaking[0].contains("15 times, for up to 200 ms, in full collections caused by System.gc()"));
        QVERIFY(leaking[1].contains("grew from 100.0 MiB to 660.0 MiB"));
    }
};

STALLVIEW_TEST(JavaTest)

} // namespace stallview::analysis

#include "java_test.moc"
