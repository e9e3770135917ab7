#include "tests/support/numbered_trace.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QDir>
#include <QJsonArray>
#include <QProcess>

#include <csignal>

using namespace stallview;

class CutCommandTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_home;
    QString m_trace = m_home.filePath("trace");
    QString m_from;
    QString m_to;

    static QJsonArray eventsOf(const QStringList& arguments)
    {
        return test::runStallview(QStringList{"events", "--format", "json"} + arguments).json().array();
    }

private slots:
    void initTestCase()
    {
        test::writeNumberedTrace(m_trace, 5000);
        const TracePtr trace = test::load({m_trace});
        m_from = QString::number((trace->eventTimes[2] - trace->extent.begin).count()) + "ns";
        m_to = QString::number(toNs(trace->eventTimes[3]));
    }

    void aCutAndARangeOpenedAloneListTheFirstEventAndTheRange()
    {
        QJsonArray wanted = eventsOf({"--from", m_from, "--to", m_to, m_trace});
        QCOMPARE(wanted.size(), Trace::eventTimeStep);
        wanted.prepend(eventsOf({"--limit", "1", m_trace}).first());
        const test::ProgramResult cut =
            test::runStallview({"cut", "--from", m_from, "--to", m_to, "-o", m_home.filePath("cut"), m_trace});
        QCOMPARE(cut.err, "");
        QVERIFY(cut.out.contains("From outside the range"));
        QCOMPARE(eventsOf({m_home.filePath("cut")}), wanted);
        QCOMPARE(eventsOf({"--only", m_from + ',' + m_to, m_trace}), wanted);
    }

    void tellsWrongUsageFromUnusableInput()
    {
        const QString out = m_home.filePath("none");
        QCOMPARE(test::runStallview({"cut", "-o", out, m_trace}).status, 2);
        QCOMPARE(test::runStallview({"cut", "--from", "2s", "--to", "1s", "-o", out, m_trace}).status, 2);
        QCOMPARE(test::runStallview({"cut", "--from", "2h", "-o", out, m_trace}).status, 1);
        QCOMPARE(test::runStallview({"info", "--only", "1s", m_trace}).status, 2);
        QVERIFY(!QFileInfo::exists(out));
    }

    void leavesNothingAfterASignal()
    {
        const QTemporaryDir folder;
        const auto entries = [&] {
            return QDir(folder.path()).entryList(QDir::Dirs | QDir::Hidden | QDir::NoDotAndDotDot);
        };
        // The log keeps it busy once it has begun to write.
        test::writeFile(m_home.filePath("gc.log"), QByteArray("[1.000s][info][gc] Using G1\n").repeated(1'000'000));
        QProcess process;
        process.start(test::stallviewProgram(),
                      {"cut", "--from", m_from, "-o", folder.filePath("cut"), m_trace, m_home.filePath("gc.log")});
        while (!QDir(folder.filePath(entries().value(0))).exists("cut/kernel") && !process.waitForFinished(1)) {
        }
        QCOMPARE(process.state(), QProcess::Running);
        kill(pid_t(process.processId()), SIGTERM);
        QVERIFY(process.waitForFinished());
        QCOMPARE(entries(), QStringList());
    }
};

STALLVIEW_TEST(CutCommandTest)
#include "cut_command_test.moc"
