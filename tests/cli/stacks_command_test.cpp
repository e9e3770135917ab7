#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QRegularExpression>

namespace stallview {
namespace {

QJsonArray stacksOf(const QString& path, const QStringList& options)
{
    return test::runStallview(QStringList{"stacks", "--format", "json", path} + options).json().array();
}

qint64 totalOf(const QJsonArray& stacks)
{
    qint64 total = 0;
    for (const auto& stack : stacks)
        total += stack.toObject()["value"].toInteger();
    return total;
}

} // namespace

class StacksCommandTest : public QObject {
    Q_OBJECT

private slots:
    void agreesWithTheJdksOwnReader()
    {
        const QString service = test::recording("service");
        SKIP_WITHOUT(service);
        QHash<QString, test::TsvRow> truth;
        for (const test::TsvRow& row : test::readTsv(test::referencePath("stalls/jfr-events.tsv"))) {
            if (row["recording"] == "service")
                truth[row["what"]] = row;
        }
        QCOMPARE(totalOf(stacksOf(service, {"--kind", "cpu"})), truth["jdk.ExecutionSample"]["count"].toLongLong());
        QCOMPARE(totalOf(stacksOf(service, {"--kind", "lock"})),
                 truth["jdk.JavaMonitorEnter"]["total_ns"].toLongLong());
        qint64 waited = 0;
        for (const char* wait : {"JavaMonitorEnter", "JavaMonitorWait", "SocketRead", "ThreadPark", "ThreadSleep"})
            waited += truth[QString("jdk.") + wait]["total_ns"].toLongLong();
        QCOMPARE(totalOf(stacksOf(service, {"--kind", "off-cpu"})), waited);
        const QJsonObject top = stacksOf(service, {"--kind", "cpu", "--summary"}).first().toObject();
        QCOMPARE(top["self"].toInteger(), truth["top frame " + top["name"].toString()]["count"].toLongLong());
    }

    void countsTheCallsThatTheProgramCounted()
    {
        const QString requests = test::recording("requests");
        SKIP_WITHOUT(requests);
        QMap<QString, qint64> counted;
        for (const QRegularExpressionMatch& line : QRegularExpression(R"(function name=(\w+) calls=(\d+))")
                                                       .globalMatch(test::readFile(requests + "/truth.txt")))
            counted[line.captured(1)] = line.captured(2).toLongLong();
        QCOMPARE(counted.size(), 8);
        QMap<QString, qint64> traced;
        for (const auto& function : stacksOf(requests + "/ust", {"--kind", "calls", "--summary"}))
            traced[function.toObject()["name"].toString()] = function.toObject()["calls"].toInteger();
        QCOMPARE(traced, counted);
    }

    void everyFormatTellsOfTheSameStacks()
    {
        const QString sample = test::recording("jvm-g1") + "/app.jfr";
        const QJsonArray stacks = stacksOf(sample, {"--kind", "cpu"});
        QVERIFY(stacks.size() > 10);
        QString folded;
        for (const auto& each : stacks) {
            const QJsonObject stack = each.toObject();
            folded += stack["frames"].toVariant().toStringList().join(';') + ' ' +
                      QString::number(stack["value"].toInteger()) + '\n';
        }
        QCOMPARE(test::runStallview({"stacks", "--kind", "cpu", "--format", "folded", sample}).out, folded.toUtf8());
        const QTemporaryDir folder;
        QCOMPARE(test::runStallview({"stacks", "--kind", "cpu", "-o", folder.filePath("a.svg"), sample}).status, 0);
        QVERIFY(test::readFile(folder.filePath("a.svg")).contains(">OrderService.checksum<"));
    }

    void saysHowToRecordWhatIsMissingAndRefusesWrongUsage()
    {
        const QString chain = test::recording("chain");
        const test::ProgramResult missing = test::runStallview({"stacks", "--kind", "calls", chain});
        QCOMPARE(missing.status, 1);
        QVERIFY(missing.out.isEmpty() && missing.err.contains("-finstrument-functions"));
        for (const QString wrong : {"--kind heap", "--tid me", "-o a.gif", "--summary --format folded"})
            QCOMPARE(test::runStallview(QStringList{"stacks", chain} + wrong.split(' ')).status, 2);
        QCOMPARE(test::runStallview({"threads", "--format", "folded", chain}).status, 2);
    }
};

STALLVIEW_TEST(StacksCommandTest)

} // namespace stallview

#include "stacks_command_test.moc"
