#include "core/analysis/critical_path.h"
#include "core/model/event_source.h"
#include "core/report/network_tables.h"
#include "tests/hosts/packet_script.h"
#include "tests/io/io_helpers.h"
#include "tests/support/test_registry.h"

using namespace stallview;

class PacketsTest : public QObject {
    Q_OBJECT

    /// Thread 10 asks at 10 ms and sleeps. The answer comes at 61 ms.
    static constexpr const char* client =
        "0 1 switch 0>0/0; 0 0 run 10; 10ms 0 send 2 100+20 900; 10500us 0 sleep;"
        "61ms 0 rx; 61ms 0 receive 2 900+30 120; 62ms 0 waking 10@0; 62ms 0 end_rx; 63ms 0 run 10; 99ms 0 end";
    /// Thread 20 computes until 60 ms.
    static constexpr const char* server =
        "0 1 switch 0>0/0; 0 0 run 20; 1ms 0 sleep; 11ms 0 rx; 11ms 0 receive 1 100+20 900; 12ms 0 waking 20@0;"
        "12ms 0 end_rx; 13ms 0 run 20; 60ms 0 send 1 900+30 120; 99ms 0 end";

    /// "10>11 t10>t20": sent, received, sender and woken.
    static QString toldTransfers(const Trace& trace)
    {
        const auto ms = [&](Time time) {
            return std::chrono::round<std::chrono::milliseconds>(time - test::scriptOrigin).count();
        };
        const auto name = [&](ThreadId id) { return isThread(id) ? trace.thread(id).name : "?"; };
        QStringList told;
        for (const PacketTransfer& each : trace.network.transfers.copyOf(0, 99))
            told << QStringLiteral("%1>%2 %3>%4")
                        .arg(ms(each.sent))
                        .arg(ms(each.time))
                        .arg(name(each.sender), name(each.woken));
        return told.join("; ");
    }

    static std::vector<analysis::PathSegment> pathOf(const Trace& trace, int tid, Duration from, Duration to)
    {
        std::vector<analysis::PathSegment> path;
        analysis::walkCriticalPath(trace, test::threadWithTid(trace, tid),
                                   {test::scriptOrigin + from, test::scriptOrigin + to},
                                   [&](const analysis::PathSegment& segment) { path.push_back(segment); });
        return path;
    }

    static TracePtr twoHosts(const QTemporaryDir& top, const QString& a, const QString& b, Duration ahead = 3s)
    {
        return test::load({test::writePacketHost(top, "a", 1, 0s, a), test::writePacketHost(top, "b", 2, ahead, b)});
    }

    static bool isNear(Duration found, Duration truth) { return std::chrono::abs(found - truth) < 60us; }

    /// Where the packet that ended the wait came from, if that is outside the trace.
    static QString outsideAddressOf(const Trace& trace, const analysis::PathSegment& segment)
    {
        const Connection* const from = segment.packet ? &trace.network.connection(segment.packet->connection) : nullptr;
        return from && !from->isPeerTraced ? from->remote.text() : QString();
    }

private slots:
    void hostsYearsApartOpenFromOneFolder()
    {
        const QTemporaryDir top;
        test::writePacketHost(top, "a", 1, 0s, client);
        test::writePacketHost(top, "b", 2, -24h * 9000, server);
        const TracePtr trace = test::load({top.path()});
        QVERIFY(isNear(trace->network.clocks.at(1).correction.offset, 24h * 9000));
        QVERIFY(isNear(trace->extent.length(), 99ms));
        QCOMPARE(toldTransfers(*trace), "10>11 t10>t20; 60>61 t20>t10");
        QVERIFY(std::ranges::none_of(trace->diagnostics, &Diagnostic::isWarning));
        QVERIFY(trace->parts.at(1).recorded.begin == test::scriptOrigin - 24h * 9000);
        QVERIFY(isNear(trace->parts.at(1).placed.begin - test::scriptOrigin, 0s));
    }

    void hostsApartWithoutSharedPacketsAreRefusedOrSaidToBeUnsynchronised()
    {
        const QTemporaryDir top;
        const TracePtr trace = twoHosts(top, client, QString(server).replace("900", "7000"));
        QVERIFY(trace->network.clocks.at(1).method == HostClock::Method::None);
        QVERIFY(trace->diagnostics.front().message.contains("a and b are not synchronised"));
        QCOMPARE(load::loadTrace({.paths = {top.path()}, .useCache = false}).error().choices.size(), 2);
    }

    void eventsTheCacheAndUserSpaceHaveTheCorrectedTimes()
    {
        const QTemporaryDir top;
        test::writePacketHost(top, "a", 1, 0s, client);
        test::writePacketHost(top, "b", 2, 3s, server);
        test::writeScript(
            top.filePath("ust"), "60ms 0 app:reply",
            {.host = "b", .session = 3, .tracer = "lttng-ust", .domain = "ust", .origin = test::scriptOrigin + 3s});
        for (int opening = 0; opening < 2; ++opening) {
            const TracePtr trace = *load::loadTrace({.paths = {top.path()}});
            const auto decoder = *trace->eventSource->openEvents(trace, {});
            const Time sent = trace->network.transfers.back().sent;
            QStringList names;
            QVERIFY(!decoder->read({{sent, sent + 1ns}}, {[&](const EventRecord& event) {
                                       names << event.name;
                                       return true;
                                   }},
                                   {}));
            QCOMPARE(names.join(' '), "net_dev_queue app:reply");
        }
    }

    void aManualOffsetReplacesTheFit()
    {
        const QTemporaryDir top;
        load::LoadRequest request{
            {test::writePacketHost(top, "a", 1, 0s, client), test::writePacketHost(top, "b", 2, 3s, server)}};
        QVERIFY(load::loadTrace(request));
        request.tracking.hostOffsets = {{"b", -3005ms}};
        const TracePtr trace = *load::loadTrace(request);
        QVERIFY(trace->network.clocks.at(1).method == HostClock::Method::Manual);
        QCOMPARE(toldTransfers(*trace), "55>61 t20>t10");
        QVERIFY(trace->diagnostics.front().message.contains("disagree by at least 4.00 ms"));
        request.tracking.hostOffsets = {{"c", 1s}};
        QVERIFY(load::loadTrace(request).error().message.contains("The hosts are: a, b."));
        request.tracking.hostOffsets = {{"b", -24h * 365 * 60}};
        QVERIFY(load::loadTrace(request).error().message.contains("outside the years"));
    }

    void thePathGoesIntoTheServerAndBack()
    {
        const QTemporaryDir top;
        const TracePtr trace = twoHosts(top, client, server);
        QStringList told;
        for (const analysis::PathSegment& segment : pathOf(*trace, 10, 10500us, 64ms)) {
            told << trace->thread(segment.thread).name + ' ' + stateName(segment.state()) + ' ' +
                        QString::number(std::lround(toSeconds(segment.range.length()) * 2000) / 2.0);
            QCOMPARE(outsideAddressOf(*trace, segment), "");
        }
        QCOMPARE(told.join("; "),
                 "t20 blocked 1.5; t20 wait-cpu 1; t20 running 47; t10 blocked 2; t10 wait-cpu 1; t10 running 1");
    }

    void anAnswerFromOutsideHasItsAddress()
    {
        const QTemporaryDir top;
        const TracePtr trace = test::load({test::writePacketHost(top, "a", 1, 0s, client)});
        QCOMPARE(outsideAddressOf(*trace, pathOf(*trace, 10, 20ms, 30ms).at(0)), "10.0.0.2:80");
    }

    void aBatchOfPacketsWakesByWhoUsesEachConnection()
    {
        const QTemporaryDir top;
        const QString script = "0 0 run 10; 1ms 0 send 2 1+1 5; 2ms 0 sleep 11; 3ms 0 send 3 1+1 6; 4ms 0 sleep 12;"
                               "5ms 0 sleep; 9ms 0 rx; 9ms 0 receive 2 5+1 2; 9ms 0 receive 3 6+1 2;"
                               "9ms 0 waking 10@0; 9ms 0 waking 11@0; 9ms 0 waking 12@0; 9ms 0 end_rx; 20ms 0 end";
        const TracePtr trace = test::load({test::writePacketHost(top, "a", 1, 0s, script)});
        const auto addressFor = [&](int tid) { return outsideAddressOf(*trace, pathOf(*trace, tid, 6ms, 7ms).at(0)); };
        QCOMPARE(addressFor(10), "10.0.0.2:80");
        QCOMPARE(addressFor(11), "10.0.0.3:80");
        QCOMPARE(addressFor(12), "");
    }

    void awkwardPackets_data()
    {
        QTest::addColumn<QString>("a");
        QTest::addColumn<QString>("b");
        QTest::addColumn<QString>("transfers");
        QTest::newRow("split by the card") << "70ms 0 send 2 120+3000 930"
                                           << "71ms 1 receive 1 120+1500 930; 72ms 1 receive 1 1620+1500 930"
                                           << "70>71 t10>?; 70>72 t10>?";
        QTest::newRow("joined by the card") << "70ms 0 send 2 120+1500 930; 71ms 0 send 2 1620+1500 930"
                                            << "72ms 1 receive 1 120+3000 930"
                                            << "70>72 t10>?";
        QTest::newRow("lost and sent again") << "70ms 0 send 2 120+10 930; 80ms 1 send 2 120+10 930"
                                             << "81ms 1 receive 1 120+10 930"
                                             << "70>81 t10>?";
        QTest::newRow("late and sent again") << "70ms 0 send 2 120+10 930; 80ms 1 send 2 120+10 930"
                                             << "75ms 1 receive 1 120+10 930; 81ms 1 receive 1 120+10 930"
                                             << "70>75 t10>?; 70>81 t10>?";
        QTest::newRow("a keep-alive whose first send was not recorded")
            << "90ms 1 send 2 119+0 930"
            << "70ms 1 receive 1 119+0 930; 91ms 1 receive 1 119+0 930"
            << "90>91 ?>?";
        QTest::newRow("between containers")
            << "70ms 0 send 2 120+10 930 inner; 71ms 1 receive 2 120+10 930 veth; 72ms 1 send 2 120+10 930"
            << "75ms 1 receive 1 120+10 930; 76ms 1 send 1 120+10 930 veth; 77ms 1 receive 1 120+10 930 inner"
            << "70>75 t10>?; 70>77 t10>?";
    }

    void awkwardPackets()
    {
        QFETCH(QString, a);
        QFETCH(QString, b);
        QFETCH(QString, transfers);
        const QTemporaryDir top;
        const TracePtr trace = twoHosts(top, a + ';' + client, b + ';' + server);
        QVERIFY(isNear(trace->network.clocks.at(1).correction.offset, -3s));
        QCOMPARE(toldTransfers(*trace), "10>11 t10>t20; 60>61 t20>t10; " + transfers);
        QVERIFY(std::ranges::none_of(trace->diagnostics, &Diagnostic::isWarning));
    }

    void connectionsCountDataAndInterfacesWholePackets()
    {
        const QTemporaryDir top;
        const TracePtr trace = twoHosts(top, QString(client) + "; 70ms 0 send 9 1+500 7", server);
        const QStringList keys{"name", "host", "remote", "received_bytes", "sent_bytes"};
        QCOMPARE(test::toldCells(report::connectionsByProcess, *trace, keys),
                 "t10 a 10.0.0.9:80 0 500; t10 a 10.0.0.2:80 30 20; t20 b 10.0.0.1:80 20 30");
        QCOMPARE(test::toldCells(report::connectionsByProcess, *trace, keys,
                                 TimeRange{test::scriptOrigin, test::scriptOrigin + 50ms}, "t20"),
                 "t20 b 10.0.0.1:80 20 0");
        const auto lane =
            std::ranges::find(trace->lanes, "network/0/eth0 sent", [](const Lane& each) { return each.info.key; });
        QVERIFY(lane != trace->lanes.end());
        QCOMPARE(lane->counter()->totals(trace->extent).integral, 600.0);
    }
};

STALLVIEW_TEST(PacketsTest)
#include "packets_test.moc"
