#include "tests/compare/compare_helpers.h"
#include "tests/support/test_registry.h"

#include <QJsonArray>
#include <QJsonObject>

using namespace stallview;

class CompareCommandsTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    const QString m_quick = m_folder.filePath("quick.log");
    const QString m_slow = m_folder.filePath("slow.log");

    static int statusOf(const QStringList& arguments) { return test::runStallview(arguments).status; }

private slots:
    void initTestCase()
    {
        std::vector<int> pauses(40, 5);
        test::writeFile(m_quick, test::logOfPauses(pauses));
        pauses.resize(140, 50);
        test::writeFile(m_slow, test::logOfPauses(pauses, true, "1G"));
    }

    void compareListsChangesAndSettings()
    {
        const QJsonArray rows = test::runStallview({"compare", m_quick, m_slow, "--format", "json"}).json().array();
        const auto rowNamed = [&](const QString& name) {
            const auto found = std::ranges::find_if(rows, [&](const QJsonValue& row) { return row["name"] == name; });
            return found == rows.end() ? QJsonObject() : found->toObject();
        };
        QCOMPARE(rows[0]["change"].toString(), "worse");
        QCOMPARE(rowNamed("GC pauses")["before_ns"].toInteger(), 5'000'000);
        QCOMPARE(rowNamed("GC pauses")["after_ns"].toInteger(), 50'000'000);
        QCOMPARE(rowNamed("GC pauses")["cause"].toString(), "gc");
        QCOMPARE(rowNamed("-XX:MaxHeapSize")["after"].toString(), "1.0 GiB");
        QVERIFY(rowNamed("-XX:MaxHeapSize")["after_ns"].isNull());
    }

    void eachSideHasItsRange()
    {
        QVERIFY(
            test::runStallview({"compare", m_slow, "--before-to", "40.5s", "--after-from", "40.5s", "--to", "60.5s"})
                .out.contains("Almost certain, from 40 and 20 cases."));
        QCOMPARE(statusOf({"compare", m_slow}), 2);
        QCOMPARE(statusOf({"compare", m_slow, m_quick, "--after-from", "100s"}), 1);
        QCOMPARE(statusOf({"compare", m_slow, m_quick, "--stacks", "cpu"}), 1);
        QCOMPARE(statusOf({"compare", m_folder.filePath("absent"), m_quick}), 1);
    }

    void checkExitsByItsWorstLimit()
    {
        QCOMPARE(statusOf({"check", m_quick, "--max-stop", "6ms", "--min-throughput", "99%", "--baseline", m_quick}),
                 0);
        QCOMPARE(statusOf({"check", m_quick, "--max-stop", "6ms", "--max-span", "a=b=p99:1s"}), 1);
        const test::ProgramResult past = test::runStallview(
            {"check", m_slow, "--max-stop", "1s", "--max-span", "x=1s", "--baseline", m_quick, "--format", "json"});
        QCOMPARE(past.status, 3);
        QStringList results;
        for (const QJsonValue row : past.json().array())
            results << row["result"].toString();
        QCOMPARE(results, QStringList({"within", "unknown", "past"}));
    }

    void checkPassesNothingThatItHasNotSeen()
    {
        QCOMPARE(statusOf({"check", m_quick}), 1);
        QCOMPARE(statusOf({"check", m_quick, "--max-stop", "1s", "--to", "90s"}), 1);
        QCOMPARE(statusOf({"check", m_quick, "--baseline", m_folder.filePath("absent")}), 1);
        for (const char* limit : {"--max-stop=20", "--min-throughput=0.99", "--max-span=1s", "--max-span=a=p100:1s"})
            QCOMPARE(statusOf({"check", m_quick, limit}), 2);
    }
};

STALLVIEW_TEST(CompareCommandsTest)
#include "compare_test.moc"
