#include "tests/support/numbered_trace.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonObject>
#include <QTemporaryDir>

using namespace stallview;

class EventsCommandTest : public QObject {
    Q_OBJECT

private:
    static test::ProgramResult run(const QString& folder, const QStringList& options)
    {
        return test::runStallview(QStringList{"events", "--no-cache", folder} + options);
    }

private slots:
    void jsonHasTheSwitchesOfOneThread()
    {
        const QJsonArray events =
            run(test::recording("chain"), {"--format", "json", "--name", "sched_sw*", "--tid", "230"}).json().array();
        QVERIFY(events.size() > 5);
        for (const QJsonValue event : events) {
            QCOMPARE(event["name"].toString(), "sched_switch");
            QCOMPARE(event["tid"].toInt(), 230);
            QCOMPARE(event["fields"]["prev_tid"].toInt(), 230);
            QVERIFY(event["time_ns"].toInteger() > 0 && event["cpu"].isDouble());
        }
    }

    void rangeFilterLimitAndCounts()
    {
        const QTemporaryDir folder;
        test::writeNumberedTrace(folder.path(), 100);
        QCOMPARE(run(folder.path(), {"--format", "csv", "--from", "3us", "--to", "5us"}).out,
                 "time_ns,host,cpu,tid,thread,name,fields,context,labels\n"
                 R"(1700000000000004000,made-up,1,,,third,"{""n"":3}",{},{})"
                 "\n"
                 R"(1700000000000005000,made-up,0,,,other,"{""n"":4}",{},{})"
                 "\n");
        const QJsonArray last = run(folder.path(), {"--format", "json", "--grep", "N=99"}).json().array();
        QCOMPARE(last.size(), 1);
        QVERIFY(last[0].toObject()["tid"].isNull());
        QCOMPARE(run(folder.path(), {"--limit", "7"}).out.count('\n'), 8);
        QCOMPARE(run(folder.path(), {"--format", "json", "--limit", "0"}).out.simplified(), "[ ]");
        QCOMPARE(run(folder.path(), {"--format", "csv", "--count", "--cpu", "1"}).out,
                 "name,count,share\nother,33,0.66\nthird,17,0.34\n");
        QCOMPARE(run(folder.path(), {"--format", "csv", "--count", "--name", "none", "--name", "t*"}).out,
                 "name,count,share\nthird,34,1\n");
    }

    void wrongUsage()
    {
        for (const QStringList& options : {QStringList{"--tid", "x"}, {"--limit", "-1"}, {"--name", ""}})
            QCOMPARE(run(test::recording("chain"), options).status, 2);
    }

    void headLeavesNothingBehind()
    {
        const QTemporaryDir temporary;
        const test::ProgramResult result =
            test::runProgram("bash",
                             {"-c", R"(set -o pipefail; "$0" events --no-cache --format json "$1" | head -n 2)",
                              test::stallviewProgram(), test::sourcePath("tests/data/chain.tar.xz")},
                             {"TMPDIR=" + temporary.path()});
        QCOMPARE(result.status, 0);
        QCOMPARE(result.out.count('\n'), 2);
        QCOMPARE(result.err, "");
        QVERIFY(QDir(temporary.path()).isEmpty());
    }

    void aFullDiskIsAnError()
    {
        const test::ProgramResult result =
            test::runProgram("bash", {"-c", R"("$0" events --no-cache "$1" >/dev/full)", test::stallviewProgram(),
                                      test::recording("chain")});
        QCOMPARE(result.status, 1);
        QVERIFY(result.err.contains("cannot write"));
    }
};

STALLVIEW_TEST(EventsCommandTest)
#include "events_test.moc"
