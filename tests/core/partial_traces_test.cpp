#include "core/report/totals_tables.h"
#include "tests/support/kernel_script.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/support/trace_checks.h"

#include <QTemporaryDir>

using namespace stallview;

/// Traces that were stopped for a while, filtered, or recorded with few events; and what contexts add to them.
class PartialTracesTest : public QObject {
    Q_OBJECT

    static report::Cell cellAt(const report::Table& table, const QString& host, const QString& key)
    {
        const auto at = [&](const report::TableRow& row, const QString& name) {
            return row.cells.at(std::ranges::find(table.columns, name, &report::TableColumn::key) -
                                table.columns.begin());
        };
        const auto row = std::ranges::find_if(
            table.rows, [&](const report::TableRow& each) { return at(each, "host") == report::Cell(host); });
        return row == table.rows.end() ? report::Cell(QString("no row")) : at(*row, key);
    }

    static const Thread& threadOf(const Trace& trace, int tid)
    {
        return trace.thread(trace.threadsWithTid(static_cast<Tid>(tid)).at(0));
    }

private slots:
    void whatWasRecordedIsPerHost()
    {
        const QTemporaryDir folder;
        const QString runs = "0 0 switch 0>5/0; 50 0 switch 5>0/1;";
        test::writeScript(folder.filePath("a"), runs + "99 0 end", {.host = "bare"});
        test::writeScript(folder.filePath("b"),
                          runs + "60 1 waking 5@0; 70 1 switch 0>5/0; 80 1 syscall_entry_read; 99 0 end",
                          {.host = "full", .session = 2});
        const TracePtr trace = test::load({folder.filePath("a"), folder.filePath("b")});
        for (const report::Table& table :
             {report::threadsTable(*trace, trace->extent), report::cpusTable(*trace, trace->extent)}) {
            QVERIFY(cellAt(table, "bare", "syscall_ns") == report::Cell());
            QVERIFY(std::holds_alternative<Duration>(cellAt(table, "full", "syscall_ns")));
            QVERIFY(cellAt(table, "full", "irq_ns") == report::Cell());
        }
        const report::Table threads = report::threadsTable(*trace, trace->extent);
        QVERIFY(cellAt(threads, "bare", "wait_cpu_ns") == report::Cell(0ns));
        QStringList advice;
        for (const Diagnostic& diagnostic : trace->diagnostics)
            advice << diagnostic.message;
        QCOMPARE(advice.filter("No system call events").size(), 1);
        QVERIFY(advice.filter("No system call events").front().startsWith("bare: "));
        QCOMPARE(advice.filter("No sched_migrate_task").size(), 2);
    }

    void stopAndStart_data()
    {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("after");
        QTest::addColumn<QString>("states");
        const QString dump = "%1 0 lttng_statedump_process_state tid=6 pid=6 status=5 cpu=1;";
        const QString runsOn = "0 running | 0 running; 20 blocked sleeping";
        QTest::newRow("a statedump soon follows")
            << dump.arg(30) << dump.arg(900'000'050)
            << "0 running; 30 unknown | 0 running; 20 blocked sleeping; 30 unknown; 900000050 blocked";
        QTest::newRow("a flush") << dump.arg(30) << "" << runsOn;
        QTest::newRow("packets that span just their events")
            << dump.arg(300'000'000) << dump.arg(900'000'050) << runsOn;
        QTest::newRow("statedumps are not recorded")
            << "30 0 last;"
            << ""
            << "0 running; 30 unknown | 0 running; 20 blocked sleeping; 30 unknown";
        QTest::newRow("a flush on an idle machine")
            << "30 0 switch 5>0/1;"
            << ""
            << "0 running; 30 blocked sleeping | 0 running; 20 blocked sleeping";
    }

    void stopAndStart()
    {
        QFETCH(QString, before);
        QFETCH(QString, after);
        QFETCH(QString, states);
        const TracePtr trace =
            test::traceOfScript("0 0 switch 0>5/0; 0 1 switch 0>6/0; 20 1 switch 6>0/1;" + before +
                                "300000000 0 flush; 300000000 1 flush; 900000000 0 first; 900000010 1 switch 0>7/0;" +
                                after + "900000100 0 end");
        QCOMPARE(test::toldOfTid(*trace, 5) + " | " + test::toldOfTid(*trace, 6), states);
        QCOMPARE(threadOf(*trace, 7).name, "t7");
        QCOMPARE(test::warningsOf(*trace).contains("Tracing was stopped for 900 ms"), states.contains("unknown"));
        QCOMPARE(test::firstInconsistency(*trace), QString());
    }

    void aHostIsUnknownFromItsLastEventOn()
    {
        const QTemporaryDir folder;
        test::writeScript(folder.filePath("a"), "0 0 switch 0>5/0; 20 1 last; 60 0 flush; 60 1 flush", {.host = "a"});
        test::writeScript(folder.filePath("b"), "0 0 switch 0>6/0; 40 0 more; 99 0 end", {.host = "b", .session = 2});
        const TracePtr trace = test::load({folder.filePath("a"), folder.filePath("b")});
        QCOMPARE(test::toldOfTid(*trace, 5), "0 running; 20 unknown");
    }

    void onlyOneProcessIsTracked_data()
    {
        QTest::addColumn<bool>("hasContext");
        QTest::newRow("with tid") << true;
        QTest::newRow("without") << false;
    }

    void onlyOneProcessIsTracked()
    {
        QFETCH(bool, hasContext);
        QString script;
        for (int at = 0; at < 1000; at += 100)
            script += QStringLiteral(
                          "%1 0 @syscall_exit_poll; %2 0 @waking 6@1; %3 0 @syscall_entry_poll; %4 0 @switch 5>0/1;")
                          .arg(at)
                          .arg(at + 5)
                          .arg(at + 8)
                          .arg(at + 10);
        const TracePtr trace = test::traceOfScript(script.replace(" @", hasContext ? " [tid=5] " : " "));
        const StateTotals server = threadOf(*trace, 5).states.totals(trace->extent);
        QCOMPARE(server.onCpu(), hasContext ? 100ns : 0ns);
        QCOMPARE(server[State::Unknown], trace->extent.length() - server.onCpu());
        QCOMPARE(threadOf(*trace, 6).states.totals(trace->extent)[State::Unknown], trace->extent.length());
        QCOMPARE(trace->cpus[0].states.totals(trace->extent)[State::Idle], 0ns);
        QVERIFY(test::warningsOf(*trace).contains("lttng track"));
        QCOMPARE(test::firstInconsistency(*trace), QString());
    }

    void withoutSwitchesNothingIsOnACpuOrAsleep()
    {
        const TracePtr trace = test::traceOfScript(
            "0 0 [tid=5 pid=4] syscall_entry_poll; 90 0 [tid=5 pid=4] syscall_exit_poll;"
            "91 0 [tid=5 pid=4] lttng_statedump_process_state tid=6 pid=6 status=5; 99 0 [tid=5 pid=4] end");
        QCOMPARE(test::told(*trace, trace->cpus[0].states), "0 unknown");
        QVERIFY(!threadOf(*trace, 6).hasStates());
        QCOMPARE(threadOf(*trace, 5).pid, Tid{4});
        QVERIFY(cellAt(report::threadsTable(*trace, trace->extent), "test", "running_ns") == report::Cell());
    }

    void aSwitchWithoutNextTidIsNamed()
    {
        const TracePtr trace =
            test::traceOfScript("0 0 sched_switch prev_tid=5 prev_state=1; 10 0 waking 5@0; 99 0 end");
        QCOMPARE(test::warningsOf(*trace),
                 "Context switches with no next_tid field, after which it is unknown what ran: 1.");
        QCOMPARE(test::toldOfTid(*trace, 5), "0 blocked sleeping; 10 unknown");
    }

    void aContextGivesTheProcess()
    {
        const TracePtr byPid = test::traceOfScript("0 0 [pid=4] switch 5>0/1");
        QCOMPARE(threadOf(*byPid, 5).pid, Tid{4});
        const TracePtr byVpid =
            test::traceOfScript("0 0 [vpid=4 vtid=5] switch 5>6/1; 9 0 [vpid=1 vtid=2] switch 6>0/1");
        QCOMPARE(threadOf(*byVpid, 5).pid, Tid{4});
        QCOMPARE(threadOf(*byVpid, 6).pid, Tid::Unknown);
    }

    void threadOfAUserEvent_data()
    {
        QTest::addColumn<QString>("context");
        QTest::addColumn<QString>("thread");
        QTest::newRow("the one on the CPU") << "vtid=7 vpid=7 procname=t7"
                                            << "t7 (7)";
        QTest::newRow("another") << "vtid=5 vpid=5 procname=t5"
                                 << "t5 (5)";
        QTest::newRow("in a namespace") << "vtid=2 vpid=2 procname=x"
                                        << "t6 (6)";
        QTest::newRow("in a namespace that is not told of") << "vtid=5 vpid=5 procname=t7"
                                                            << "t7 (7)";
        QTest::newRow("never seen") << "vtid=9 vpid=9 procname=t9"
                                    << "t9 (9)";
    }

    void threadOfAUserEvent()
    {
        QFETCH(QString, context);
        const QTemporaryDir folder;
        test::writeScript(folder.filePath("kernel"),
                          "0 0 switch 5>6/1; 1 0 lttng_statedump_process_pid_ns tid=6 vtid=2 ns_level=1;"
                          "10 0 switch 6>7/1; 99 0 end");
        test::writeScript(folder.filePath("ust"), "50 0 [" + context + "] app:tick",
                          {.session = 2, .tracer = "lttng-ust", .domain = "ust"});
        const TracePtr trace = test::load({folder.path()});
        QCOMPARE(trace->lanes.size(), 1U);
        QTEST(trace->threadName(trace->lanes[0].info.thread), "thread");
    }

    void perfsPrevState_data()
    {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("states");
        const QString lives =
            "0 0 switch 0>5/%1; 10 0 switch 5>6/%1; 20 0 switch 6>5/%1; 30 0 switch 5>6/%2; 40 0 switch 6>5/%1;"
            "50 0 switch 5>6/%3; 60 0 switch 6>5/%1; 70 0 switch 5>6/%4";
        const QString states = "0 running; 10 wait-cpu preempted; 20 running; 30 blocked sleeping; 40 running; "
                               "50 blocked uninterruptible; 60 running; 70 dead";
        QTest::newRow("shifted") << lives.arg(1).arg(2).arg(4).arg(64) << states;
        QTest::newRow("with the fix") << lives.arg(0).arg(1).arg(2).arg(32) << states;
        QTest::newRow("not yet known") << "0 0 switch 6>5/2; 10 0 switch 5>6/1; 20 0 switch 6>5/2; 30 0 switch 5>6/2"
                                       << "0 running; 10 unknown; 20 running; 30 blocked";
    }

    void perfsPrevState()
    {
        QFETCH(QString, script);
        const TracePtr trace =
            test::traceOfScript(script + "; 99 0 end", {.kernel = "4.15.0-20-generic", .tracer = "perf"});
        QTEST(test::toldOfTid(*trace, 5), "states");
    }

    void perfGivesOnlyTheAddressOfAnIpisName()
    {
        const TracePtr trace = test::traceOfScript(
            "0 0 switch 0>5/0; 10 0 ipi:ipi_entry reason=12345; 20 0 ipi:ipi_exit reason=12345; 99 0 end",
            {.tracer = "perf"});
        QCOMPARE(test::toldOfTid(*trace, 5), "0 running; 10 irq IPI; 20 running");
    }
};

STALLVIEW_TEST(PartialTracesTest)
#include "partial_traces_test.moc"
