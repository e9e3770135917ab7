#include "core/analysis/why.h"
#include "core/analysis/why_text.h"
#include "core/report/latency_tables.h"
#include "core/report/path_tables.h"
#include "tests/support/kernel_script.h"
#include "tests/support/span_trace.h"
#include "tests/support/test_registry.h"

#include <QTest>

using namespace stallview;

class SentencesTest : public QObject {
    Q_OBJECT

    static void makeProcesses(Trace& trace, const std::vector<int>& tids, const QString& name)
    {
        for (const int tid : tids) {
            Thread& thread = trace.threads[indexOf(test::threadWithTid(trace, tid))];
            thread.name = name;
            thread.pid = thread.tid;
        }
    }

    static TimeRange between(const Trace& trace, Duration begin, Duration end)
    {
        return {trace.extent.begin + begin, trace.extent.begin + end};
    }

private slots:
    void aCulpritOnAnotherHostIsSaidToBeThere()
    {
        Trace trace = *test::scriptedTrace(1, {10, 20}, "90 0 tick 10@0; 91 0 run 10; 95 0 sleep 20");
        const ThreadId server = test::threadWithTid(trace, 20);
        const std::vector<analysis::ChainLink> chain{
            {.thread = test::threadWithTid(trace, 10), .cause = analysis::Cause::Peer, .culprit = {"t20", server}},
            {.thread = server, .cause = analysis::Cause::OwnWork}};
        trace.hosts = {"web", "db"};
        QCOMPARE(analysis::chainPhrase(trace, chain, false), "waited for t20, which was running");
        trace.threads[indexOf(server)].host = HostId{1};
        QCOMPARE(analysis::chainPhrase(trace, chain, false), "waited for t20 on db, which was running");
    }

    void tracedCallsSayWhereTheTimeWentWithoutAKernelTrace()
    {
        const Time origin = test::SpanTraceBuilder::origin;
        test::SpanTraceBuilder builder;
        const ThreadId thread = builder.thread(5, "main");
        SpanLaneBuilder& calls = builder.lane(thread, LaneInfo::Content::Calls);
        calls.begin({{origin, origin}, builder.name("handle")});
        calls.begin({{origin + 10ms, origin + 10ms}, builder.name("fetch")});
        calls.end(origin + 90ms);
        calls.end(origin + 100ms);
        const TracePtr trace = builder.finish(400ms);
        QCOMPARE(analysis::explain(*trace, thread, {origin, origin + 100ms}).sentence,
                 "main spent 100 ms mostly in fetch, either running or waiting.");
        QVERIFY(!analysis::explain(*trace, thread, {origin + 50ms, origin + 400ms}).sentence.contains("fetch"));
    }

    void aWaitIsSharedAmongItsHolders()
    {
        Trace trace = *test::scriptedTrace(
            1, {10, 20, 21, 30, 40},
            "90 0 tick 40@0; 90 0 run 40; 100 0 tick 10@0; 100 0 tick 20@0; 100 0 tick 21@0; 100 0 tick 30@0;"
            "101 0 sleep 30; 140 0 sleep 20; 170 0 sleep 21; 200 0 sleep 10");
        const auto holders = [&] {
            return report::cpuHoldersText(trace, test::threadWithTid(trace, 10), between(trace, 100ms, 200ms));
        };
        QCOMPARE(holders(), "t30 (30) 39.0 %, t20 (20) 30.0 %, t21 (21) 30.0 %");
        makeProcesses(trace, {20, 21}, "cc1");
        QCOMPARE(holders(), "cc1 (2 threads) 60.0 %, t30 (30) 39.0 %");
    }

    void aPathsProcessesOfOneNameCountTogether()
    {
        Trace trace = *test::scriptedTrace(
            1, {10, 20, 21, 30},
            "90 0 tick 10@0; 90 0 run 10; 100 0 tick 30@0; 100 0 sleep 30; 140 0 wake 20@0; 140 0 sleep 20;"
            "170 0 wake 21@0; 170 0 sleep 21; 200 0 wake 10@0; 200 0 sleep 10");
        const auto sentence = [&] {
            return report::pathSentence(
                trace, analysis::summarisePath(trace, test::threadWithTid(trace, 10), between(trace, 100ms, 200ms)));
        };
        QCOMPARE(sentence(), "40.0 % of this 100 ms path is t30 running.");
        makeProcesses(trace, {20, 21}, "cc1");
        QCOMPARE(sentence(), "60.0 % of this 100 ms path is cc1, over 2 processes; all of it is running.");
    }

    void aThreadThatStarvesToTheEndIsNamed()
    {
        const TracePtr trace = test::scriptedTrace(1, {10, 20}, "90 0 tick 20@0; 91 0 run 20; 100 0 tick 10@0");
        const auto omitted = [&](TimeRange range) {
            return report::latencyOmissions(*trace,
                                            analysis::latencies(*trace, analysis::LatencyKind::Wakeup, range, 0), range)
                .join(' ');
        };
        QVERIFY(omitted(trace->extent).endsWith("t10 (10) waited 900 ms or more."));
        QCOMPARE(omitted(between(*trace, 0ms, 95ms)), "");
    }

    void aHostThatRecordedLessIsNamed()
    {
        Trace trace = *test::scriptedTrace(2, {10}, "90 0 tick 10@0; 91 0 run 10; 95 0 sleep");
        const auto omitted = [&] {
            return report::latencyOmissions(
                       trace, analysis::latencies(trace, analysis::LatencyKind::Wakeup, trace.extent, 0), trace.extent)
                .join(' ');
        };
        QCOMPARE(omitted(), "");
        trace.hosts << "db";
        trace.recordedByHost.push_back({.switches = true});
        trace.cpus[1].host = HostId{1};
        QVERIFY(omitted().startsWith("Cases are missing: db did not record"));
    }
};

STALLVIEW_TEST(SentencesTest)
#include "sentences_test.moc"
