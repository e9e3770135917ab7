#include "core/analysis/critical_path.h"
#include "core/model/jvm.h"
#include "tests/support/kernel_script.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QRegularExpression>

using namespace stallview;

class RecordedHostsTest : public QObject {
    Q_OBJECT

    static std::uint64_t countOf(const Trace& trace, const QString& event)
    {
        const auto found = std::ranges::find(trace.eventCounts, event, &EventCount::name);
        return found == trace.eventCounts.end() ? 0 : found->count;
    }

private slots:
    void twoHostsAgreeWithTheProgramsOwnEstimates()
    {
        const QString folder = test::recording("two-hosts");
        SKIP_WITHOUT(folder);
        const TracePtr trace = test::load({folder});
        QCOMPARE(trace->hosts, QStringList({"db-1", "web-1"}));
        const QString truth = test::readFile(folder + "/truth.txt");
        const ClockCorrection ofClient = trace->network.clocks.at(1).correction;
        const auto timeIn = [](const QRegularExpressionMatch& match, int group) {
            return timeFromNs(match.captured(group).toLongLong());
        };

        int estimates = 0;
        const QRegularExpression estimate(
            R"(offset (?:first|last) server_minus_client_ns=(\d+) bound_ns=(\d+) at_client_real=(\d+))");
        for (const QRegularExpressionMatch& match : estimate.globalMatch(truth)) {
            const Duration error = ofClient.offsetAt(timeIn(match, 3)) - Duration(match.captured(1).toLongLong());
            QVERIFY2(std::abs(error.count()) <= match.captured(2).toLongLong(),
                     qPrintable(QString::number(error.count())));
            ++estimates;
        }
        QCOMPARE(estimates, 2);

        int slowCalls = 0;
        const QRegularExpression call(
            R"(tid=(\d+) comm=frontd request .* begin_real=(\d+) end_real=(\d+) .* server_tid=(\d+) .* planted=server-(\w+))");
        for (const QRegularExpressionMatch& match : call.globalMatch(truth)) {
            const auto threadOn = [&](int host, int group) {
                const std::vector<ThreadId> ids =
                    trace->threadsWithTid(static_cast<Tid>(match.captured(group).toInt()));
                const auto found = std::ranges::find(ids, static_cast<HostId>(host),
                                                     [&](ThreadId id) { return trace->thread(id).host; });
                return found == ids.end() ? ThreadId::Unknown : *found;
            };
            const TimeRange range = ofClient.placed(TimeRange{timeIn(match, 2), timeIn(match, 3)});
            const ThreadId server = threadOn(0, 4);
            Duration planted{};
            const auto add = [&](const analysis::PathSegment& segment) {
                const bool isPlanted = match.captured(5) == "compute" ? segment.state() == State::Running
                                                                      : trace->detail(segment.label).contains("sync");
                planted += segment.thread == server && isPlanted ? segment.range.length() : 0ns;
            };
            // Not on into the journal's thread.
            analysis::walkCriticalPath(*trace, threadOn(1, 1), range, add, {},
                                       [&](ThreadId id) { return id == server; });
            QVERIFY2(planted * 4 > range.length() * 3, qPrintable(match.captured()));
            ++slowCalls;
        }
        QCOMPARE(slowCalls, 4);
    }

    void aJvmMovesWithItsHost()
    {
        const QString folder = test::recording("jvm-g1");
        const TracePtr alone = test::load({folder});
        const QTemporaryDir top;
        test::writeScript(top.path(), "0 0 run 5; 99 0 end", {.host = "first", .origin = alone->extent.begin + 1h});
        load::LoadRequest request{.paths = {top.path(), folder}, .useCache = false};
        request.tracking.hostOffsets = {{alone->hosts.front(), 1h}};
        const ClockFit before = alone->jvms.at(0)->clock;
        const ClockFit after = (*load::loadTrace(request))->jvms.at(0)->clock;
        QVERIFY(after.method == before.method);
        QVERIFY(std::chrono::abs(after.shiftAt(alone->extent.begin) - before.shiftAt(alone->extent.begin) - 1h) <
                100us);
    }

    void noPacketOfScpArrivesBeforeItIsSent()
    {
        SKIP_WITHOUT(test::recording("scp-src"));
        const TracePtr trace = test::load({test::recording("scp-src"), test::recording("scp-dest")});
        QVERIFY(std::ranges::none_of(trace->diagnostics, &Diagnostic::isWarning));
        QVERIFY(trace->network.clocks.at(1).uncertainty.value_or(1s) < 1ms);
        // Each host also talks to a machine that was not traced.
        QVERIFY(trace->network.transfers.size() * 4 > countOf(*trace, "inet_sock_local_in") * 3);
    }
};

STALLVIEW_TEST(RecordedHostsTest)
#include "recorded_hosts_test.moc"
