#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QJsonArray>
#include <QJsonObject>

using namespace stallview;

class ExplainingCommandsTest : public QObject {
    Q_OBJECT

    static QJsonArray rowsOf(const QStringList& arguments, const QString& path)
    {
        return test::runStallview(arguments + QStringList{"--format", "json", path}).json().array();
    }

    static qint64 lengthOf(const QJsonValue& row) { return row["end_ns"].toInteger() - row["begin_ns"].toInteger(); }

private slots:
    void pausesComeLongestFirstWithTheirCause()
    {
        const QJsonArray stops = rowsOf({"pauses"}, test::recording("jvm-g1"));
        QVERIFY(stops.size() > 30);
        for (qsizetype i = 1; i < stops.size(); ++i)
            QVERIFY(lengthOf(stops[i - 1]) >= lengthOf(stops[i]));
        const QJsonValue worst = stops[0];
        QCOMPARE(worst["gc_id"].toInt(), 13);
        QCOMPARE(worst["name"].toString(), "Pause Remark");
        QCOMPARE(worst["cause"].toString(), "cpu-contention");
        QCOMPARE(worst["culprit"].toString(), "noisy-neighbor");
        QVERIFY(worst["culprit_tid"].toInt() >= 274 && worst["culprit_tid"].toInt() <= 277);
        QVERIFY(worst["explanation"].toString().endsWith("noisy-neighbor (pid 264) held it."));

        const QJsonArray threads =
            rowsOf({"pauses", "--threads", "--from", "10.5s", "--to", "10.6s"}, test::recording("jvm-g1"));
        QCOMPARE(std::count_if(threads.begin(), threads.end(),
                               [](const QJsonValue& thread) { return thread["part"] != "waited for"; }),
                 5);
        for (const QJsonValue thread : threads) {
            qint64 sum = 0;
            for (const char* key : {"running_ns", "wait_cpu_ns", "blocked_ns", "interrupts_ns", "unknown_ns"})
                sum += thread[key].toInteger();
            QCOMPARE(sum, lengthOf(worst));
        }
    }

    void whyAndFindingsNameTheHogOfTheWorstPause()
    {
        const QString sample = test::recording("jvm-g1");
        const QJsonArray whys = rowsOf({"why", "--tid", "241", "--from", "10.3s", "--to", "11s"}, sample);
        QCOMPARE(whys.size(), 1);
        const QJsonValue why = whys[0];
        QCOMPARE(why["tid"].toInt(), 241);
        QCOMPARE(lengthOf(why), 700'000'000);
        QVERIFY2(why["explanation"].toString().contains("noisy-neighbor"), qPrintable(why["explanation"].toString()));
        QVERIFY(!why["chain"].toArray().isEmpty());

        const QJsonArray findings = rowsOf({"findings"}, sample);
        const auto isOfHog = [](const QJsonValue& one) {
            return one["cause"] == "cpu-contention" && one["culprit"] == "noisy-neighbor" &&
                   lengthOf(one) > 900'000'000;
        };
        QVERIFY(findings.size() >= 3 && std::any_of(findings.begin(), findings.begin() + 3, isOfHog));
        QCOMPARE(test::runStallview({"why", "--tid", "99999", sample}).status, 1);
    }

    void pairsAndPlotsSayThatTheyNeedATrace()
    {
        const QString jfr = test::recording("jvm-g1") + "/app.jfr";
        QVERIFY(test::runStallview({"info", "--plot", "a,b", jfr}).err.contains("only JVM files"));
    }

    void withoutAKernelTraceOnlyASlowSafepointIsKnown()
    {
        const QJsonArray stops = rowsOf({"pauses"}, test::recording("jvm-g1") + "/gc.log");
        QVERIFY(stops.size() > 30);
        for (const QJsonValue stop : stops) {
            const bool isSlow = stop["time_to_safepoint_ns"].toInteger() * 2 > lengthOf(stop);
            QCOMPARE(stop["cause"].toString(), isSlow ? "slow-safepoint" : "unknown");
            QVERIFY(stop["culprit"].isNull() && stop["culprit_tid"].isNull());
        }
        QVERIFY(test::runStallview({"pauses", test::recording("chain")}).err.contains("no JVM recording"));
    }

    void pathCoversTheRange()
    {
        QStringList arguments{"path", "--tid", "230", "--from", "400ms", "--to", "500ms"};
        qint64 sum = 0;
        QSet<int> tids;
        for (const QJsonValue segment : rowsOf(arguments, test::recording("chain"))) {
            sum += lengthOf(segment);
            tids << segment["tid"].toInt();
        }
        QCOMPARE(sum, 100'000'000);
        QCOMPARE(tids, (QSet{229, 230, 231}));
        for (const QJsonValue total : rowsOf(arguments << "--totals", test::recording("chain")))
            sum -= total["total_ns"].toInteger();
        QCOMPARE(sum, 0);
    }

    void latencyViewsAgree()
    {
        const QString chain = test::recording("chain");
        const QJsonArray calls = rowsOf({"latency", "--kind", "syscall"}, chain);
        const QJsonValue all = rowsOf({"latency", "--kind", "syscall", "--summary"}, chain).at(0);
        const QJsonArray worst = rowsOf({"latency", "--kind", "syscall", "--worst", "3"}, chain);
        qint64 count = 0;
        for (const QJsonValue call : calls)
            count += call["count"].toInteger();
        QVERIFY(count > 1000);
        QCOMPARE(all["count"].toInteger(), count);
        QCOMPARE(worst.size(), 3);
        QCOMPARE(lengthOf(worst[0]), calls[0]["max_ns"].toInteger());
        QCOMPARE(rowsOf({"latency", "--summary"}, chain).size(), 5);
        QVERIFY(test::runStallview({"latency", "--kind", "irq", test::recording("sched-only")})
                    .err.contains("irq_handler_"));
    }

    void wrongUsageIsRefused()
    {
        const QString chain = test::recording("chain");
        QCOMPARE(test::runStallview({"path", chain}).status, 2);
        QCOMPARE(test::runStallview({"path", "--tid", "x", chain}).status, 2);
        QCOMPARE(test::runStallview({"path", "--tid", "99999", chain}).status, 1);
        QCOMPARE(test::runStallview({"latency", "--kind", "tape", chain}).status, 2);
    }
};

STALLVIEW_TEST(ExplainingCommandsTest)
#include "explaining_test.moc"
