#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QJsonArray>
#include <QJsonObject>

using namespace stallview;

class SpansCommandTest : public QObject {
    Q_OBJECT

    static QJsonArray rowsOf(const QStringList& arguments, const QString& path)
    {
        return test::runStallview(arguments + QStringList{"--format", "json", path}).json().array();
    }

    static QHash<QString, QJsonObject> byKey(const QJsonArray& rows, const QString& key)
    {
        QHash<QString, QJsonObject> found;
        for (const QJsonValue row : rows)
            found[row[key].toString()] = row.toObject();
        return found;
    }

    /// The lines of truth.txt that have the word, each by the keys of its KEY=VALUE parts.
    static QList<QHash<QString, QString>> truthLines(const QString& folder, const QString& word)
    {
        QList<QHash<QString, QString>> lines;
        for (const QString& line : QString(test::readFile(folder + "/truth.txt")).split('\n')) {
            if (line.startsWith('#') || !line.split(' ').contains(word))
                continue;
            QHash<QString, QString>& values = lines.emplace_back();
            for (const QString& part : line.split(' '))
                values[part.section('=', 0, 0)] = part.section('=', 1);
        }
        return lines;
    }

private slots:
    void javaSpansAreThoseOfTheJdksReader()
    {
        const QString expected = test::referencePath("stalls/jfr-events.tsv");
        SKIP_WITHOUT(expected);
        for (const QString name : {"service", "service-virtual"}) {
            QHash<QString, QJsonObject> ours = byKey(rowsOf({"spans", "--summary"}, test::recording(name)), "name");
            QVERIFY(ours.contains("shop.Request"));
            for (const test::TsvRow& row : test::readTsv(expected)) {
                if (row["recording"] != name || row["total_ns"] == "0")
                    continue;
                const QJsonObject summary = ours.take(row["what"]);
                const qint64 count = row["count"].toLongLong();
                QCOMPARE(summary["count"].toInteger(), count);
                // Each reader rounds ticks to nanoseconds its own way.
                QVERIFY(std::abs(summary["total_ns"].toInteger() - row["total_ns"].toLongLong()) <= count);
                QVERIFY(std::abs(summary["max_ns"].toInteger() - row["max_ns"].toLongLong()) <= 1);
            }
        }
    }

    void theServicesOneLockIsHeldByTheRefresh()
    {
        const QString service = test::recording("service");
        SKIP_WITHOUT(service);
        const QJsonArray locks = rowsOf({"spans", "--locks"}, service);
        QCOMPARE(locks.size(), 1);
        QCOMPARE(locks[0]["count"].toInt(), 24);
        QCOMPARE(locks[0]["threads"].toInt(), 8);
        QCOMPARE(locks[0]["holders"][0]["name"].toString(), "inventory-refresh");
        QVERIFY(locks[0]["holders"][0]["share"].toDouble() > 0.95);
        const QJsonArray worst =
            rowsOf({"latency", "--kind", "span", "--filter", "http-worker", "--worst", "1"}, service);
        QVERIFY(worst[0]["where"].toString().startsWith("http-worker"));
    }

    void requestsAndCallsAreThoseThatTheProgramCounted()
    {
        const QString folder = test::recording("requests");
        SKIP_WITHOUT(folder);
        const QList<QHash<QString, QString>> requests = truthLines(folder, "request");
        QCOMPARE(requests.size(), 300);
        for (const QString& path : {folder, folder + "/ust"}) {
            QHash<int, QJsonValue> byId;
            for (const QJsonValue row : rowsOf({"spans", "--name", "shop:request"}, path))
                byId[row["fields"]["id"].toInt()] = row;
            QCOMPARE(byId.size(), requests.size());
            QHash<QString, int> kinds;
            for (const QHash<QString, QString>& truth : requests) {
                const QJsonValue ours = byId.value(truth["id"].toInt());
                QCOMPARE(ours["tid"].toInt(), truth["tid"].toInt());
                // The program read its clock just outside the two events.
                QVERIFY(ours["duration_ns"].toInteger() <= truth["ns"].toLongLong());
                QVERIFY(truth["planted"] == "none" || ours["duration_ns"].toDouble() > truth["ns"].toDouble() * 0.99);
                ++kinds[truth["kind"]];
            }
            const QJsonArray split = rowsOf({"spans", "--name", "shop:*", "--by", "kind"}, path);
            QCOMPARE(split.size(), kinds.size());
            for (const QJsonValue row : split)
                QCOMPARE(row["count"].toInt(), kinds[row["value"].toString()]);
        }
        QHash<QString, QString> culprits;
        for (const QJsonValue row : rowsOf({"spans", "--name", "shop:request", "--worst", "8"}, folder))
            culprits[row["culprit"].toString()] = row["cause"].toString();
        QCOMPARE(culprits["thumbnailer"], "cpu-contention");
        QCOMPARE(culprits["cache-refresh"], "lock");
        const QHash<QString, QJsonObject> summary = byKey(rowsOf({"spans", "--summary"}, folder), "name");
        const QList<QHash<QString, QString>> functions = truthLines(folder, "function");
        QCOMPARE(functions.size(), 8);
        for (const QHash<QString, QString>& truth : functions)
            QCOMPARE(summary[truth["name"]]["count"].toInt(), truth["calls"].toInt());
    }

    void everyRosCallbackIsListed()
    {
        const QString folder = test::recording("ust-ros2");
        SKIP_WITHOUT(folder);
        const auto isWhole = [](const QJsonValue& row) { return row["extent"] == "whole"; };
        const QJsonArray spans = rowsOf({"spans"}, folder);
        QCOMPARE(std::count_if(spans.begin(), spans.end(), isWhole), 6065);
    }

    void timersGiveCyclictestsOwnMaximum()
    {
        const QString folder = test::recording("cyclictest");
        SKIP_WITHOUT(folder);
        const QJsonValue own = QJsonDocument::fromJson(test::readFile(folder + "/cyclictest.json"))["thread"];
        const QJsonArray ours = rowsOf({"latency", "--kind", "timer", "--filter", "cyclictest", "--real-time"}, folder);
        QCOMPARE(ours.size(), 2);
        // Its second thread has the longer maximum, and so the first row.
        for (const int row : {0, 1}) {
            const QJsonValue thread = own[QString::number(1 - row)];
            QCOMPARE(ours[row]["count"].toInt(), thread["cycles"].toInt());
            QVERIFY(std::abs(ours[row]["max_ns"].toDouble() / thread["max"].toDouble() - 1) < 0.01);
        }
        const QString tid = QString::number(ours[0]["tid"].toInt());
        const QJsonValue holder =
            rowsOf({"latency", "--kind", "timer", "--tid", tid, "--worst", "1"}, folder).at(0)["holders"][0];
        QCOMPARE(holder["name"].toString(), "fw-poll");
        QCOMPARE(holder["priority"].toInt(), -91);
    }

    void wrongUsageIsRefused()
    {
        const QString chain = test::recording("chain");
        QCOMPARE(test::runStallview({"spans", "--summary", "--locks", chain}).status, 2);
        QCOMPARE(test::runStallview({"spans", "--name", ",", chain}).status, 2);
        QCOMPARE(test::runStallview({"spans", "--tid", "99999", chain}).status, 1);
        QCOMPARE(test::runStallview({"latency", "--tid", "x", chain}).status, 2);
        QVERIFY(test::runStallview({"spans", chain}).err.contains("has no spans"));
        QVERIFY(test::runStallview({"latency", "--kind", "timer", chain}).err.contains("timer_hrtimer_*"));
    }
};

STALLVIEW_TEST(SpansCommandTest)
#include "spans_test.moc"
