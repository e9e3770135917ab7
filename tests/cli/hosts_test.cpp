#include "tests/hosts/packet_script.h"
#include "tests/support/test_registry.h"

#include <QJsonArray>

using namespace stallview;

class HostsCommandsTest : public QObject {
    Q_OBJECT

    test::ProgramResult run(const QStringList& arguments) const
    {
        return test::runStallview(arguments + QStringList{m_top.path(), "--format", "json"});
    }

    QTemporaryDir m_top;

private slots:
    void initTestCase()
    {
        test::writePacketHost(m_top, "a", 1, 0s,
                              "0 0 run 10; 10ms 0 send 2 1+20 9; 13ms 1 receive 2 9+5 21; 20ms 0 end");
        test::writePacketHost(
            m_top, "b", 2, 3s,
            "0 0 run 20; 11ms 1 receive 1 1+20 9; 11500us 0 syscall_entry_sendto; 12ms 0 send 1 9+5 21; 20ms 0 end");
    }

    void infoHasEachHostsClock()
    {
        const QJsonValue clocks = run({"info"}).json()["clocks"];
        QCOMPARE(clocks[0]["offset_ns"].toInteger(-1), 0);
        QCOMPARE(clocks[1]["host"].toString(), "b");
        QCOMPARE(clocks[1]["method"].toString(), "packets");
        QCOMPARE(clocks[1]["offset_ns"].toInteger(), -3'000'000'000);
        QCOMPARE(clocks[1]["uncertainty_ns"].toInteger() / 10'000, 100);
    }

    void anOffsetCanBeGiven()
    {
        const QJsonValue clock = run({"info", "--host-offset", "b=-2.5s"}).json()["clocks"][1];
        QCOMPARE(clock["method"].toString(), "manual");
        QCOMPARE(clock["offset_ns"].toInteger(), -2'500'000'000);
        QVERIFY(clock["uncertainty_ns"].isNull());
        QCOMPARE(run({"info", "--host-offset", "2s"}).status, 2);
        QCOMPARE(run({"info", "--host-offset", "c=2s"}).status, 1);
    }

    void pathTakesTheThreadsHost()
    {
        QCOMPARE(run({"path", "--tid", "20", "--host", "b"}).json()[0]["host"].toString(), "b");
        QCOMPARE(run({"path", "--tid", "20", "--host", "a"}).status, 1);
    }

    void networkListsConnections()
    {
        const QJsonArray rows = run({"network", "--tid", "20"}).json().array();
        QCOMPARE(rows.size(), 1);
        QCOMPARE(rows[0]["remote"].toString(), "10.0.0.1:80");
        QCOMPARE(rows[0]["received_bytes"].toInteger(), 20);
    }
};

STALLVIEW_TEST(HostsCommandsTest)
#include "hosts_test.moc"
