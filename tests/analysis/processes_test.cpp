#include "core/analysis/event_rate.h"
#include "core/analysis/thread_load.h"
#include "core/report/timeline_search.h"
#include "core/report/totals_tables.h"
#include "tests/support/kernel_script.h"
#include "tests/support/synthetic_trace.h"
#include "tests/support/test_registry.h"

#include <random>

namespace stallview::analysis {

class ProcessesTest : public QObject {
    Q_OBJECT

    static QString forkOf(int time, int parent, int tid, int pid, int innerTid = 0)
    {
        const QString level =
            QString("%1 1 lttng_statedump_process_pid_ns tid=%2 vtid=%3 ns_level=%4 ns_inum=%5;").arg(time).arg(tid);
        return QString("%1 1 sched_process_fork parent_pid=%2 child_comm=t%3 child_tid=%3 child_pid=%4;")
                   .arg(time)
                   .arg(parent)
                   .arg(tid)
                   .arg(pid) +
               (innerTid > 0 ? level.arg(innerTid).arg(1).arg(77) : QString()) + level.arg(tid).arg(0).arg(66);
    }

    static QString dumpOf(int time, int tid, int parent)
    {
        return QString("%1 1 lttng_statedump_process_state tid=%2 pid=%2 ppid=%3 name=t%2 status=5;")
            .arg(time)
            .arg(tid)
            .arg(parent);
    }

    /// 5 and 6 are children of 1, which the statedump names after them. 5 forks 20, which has a thread 21 and forks 30.
    /// Once 20 is dead, 6 forks another 20, and that forks 40.
    static TracePtr family()
    {
        return test::traceOfScript(
            "0 0 switch 0>5/0;" + dumpOf(1, 5, 1) + dumpOf(2, 6, 1) + dumpOf(3, 1, 0) + forkOf(10, 5, 20, 20) +
            forkOf(11, 20, 21, 20) + forkOf(12, 20, 30, 30) +
            "20 0 switch 5>20/1; 30 0 switch 20>21/32; 35 0 switch 21>30/32; 75 0 switch 30>0/1;" +
            forkOf(80, 6, 20, 20) + forkOf(81, 20, 40, 40) + "90 0 switch 0>40/0; 91 0 switch 40>0/1; 100 0 end");
    }

    static QString told(const report::Table& whole, const QStringList& keys)
    {
        QStringList rows;
        for (const report::TableRow& row : report::showingOnly(whole, keys).rows) {
            QStringList cells;
            for (qsizetype i = 0; i < keys.size(); ++i)
                cells << (report::cellJson(row.cells[i]).isNull()
                              ? "null"
                              : report::cellJson(row.cells[i]).toVariant().toString());
            rows << cells.join(' ');
        }
        return rows.join("; ");
    }

    static QString hitsOf(const Trace& trace, const QString& text, const QString& filter = {})
    {
        report::SearchHits hits;
        report::searchStatesAndSpans(trace, report::SearchQuery(text, ThreadFilter(filter)), hits);
        QStringList words;
        for (const report::Place& place : hits.places())
            words << QString("%1+%2")
                         .arg((place.range->begin - trace.extent.begin).count())
                         .arg(place.range->length().count());
        return words.join(' ');
    }

private slots:
    void aReusedPidKeepsItsOwnChildren()
    {
        const TracePtr trace = family();
        QCOMPARE(told(report::groupTotalsTable(*trace, trace->extent, ThreadGrouping::Tree),
                      {"pid", "parent_pid", "depth", "threads", "running_ns", "tree_on_cpu_ns"}),
                 "1 null 0 1 0 76; 5 1 1 1 20 75; 20 5 2 2 15 55; 30 20 3 1 40 40; 6 1 1 1 0 1; 20 6 2 1 0 1; 40 20 3 "
                 "1 1 1");
    }

    void filtersByDescent_data()
    {
        QTest::addColumn<QString>("filter");
        QTest::addColumn<QString>("tids");
        QTest::newRow("pid") << "tree:5"
                             << "30; 5; 20; 21";
        QTest::newRow("the other bearer of a pid") << "tree:6"
                                                   << "40; 6; 20";
        QTest::newRow("a thread's name, beside a plain term") << "Tree: t21, 6"
                                                              << "30; 20; 21; 6";
        QTest::newRow("a number is no part of a name") << "tree:3"
                                                       << "";
    }

    void filtersByDescent()
    {
        QFETCH(QString, filter);
        QFETCH(QString, tids);
        const TracePtr trace = family();
        QCOMPARE(told(report::threadsTable(*trace, trace->extent, {ThreadFilter(filter)}), {"tid"}), tids);
    }

    void addsUpByNameAndKeepsTheShareOfAll()
    {
        const TracePtr trace = family();
        const report::Table table =
            report::groupTotalsTable(*trace, trace->extent, ThreadGrouping::Name, {ThreadFilter("t20")});
        QCOMPARE(told(table, {"name", "pid", "processes", "running_ns", "syscall_ns"}), "t20 null 2 10 null");
        QCOMPARE(told(table, {"cpu_share"}).toDouble(), 10.0 / 76);
    }

    void parentsThatFormALoopAreAllListed()
    {
        const TracePtr trace = test::traceOfScript("0 0 switch 0>5/0;" + dumpOf(1, 5, 6) + dumpOf(2, 6, 5) + "9 0 end");
        QCOMPARE(report::groupTotalsTable(*trace, trace->extent, ThreadGrouping::Tree).rows.size(), 2U);
    }

    void aReusedInodeIsAnotherContainer()
    {
        const TracePtr trace = test::traceOfScript(
            "0 0 switch 0>5/0;" + forkOf(1, 5, 9, 9) + forkOf(2, 9, 10, 10, 1) + forkOf(3, 10, 11, 11, 2) +
            "10 0 switch 5>11/1; 40 0 switch 11>10/32; 50 0 switch 10>0/32;" + forkOf(60, 9, 12, 12, 1) +
            "70 0 switch 0>12/0; 75 0 switch 12>0/1; 100 0 end");
        QCOMPARE(told(report::groupTotalsTable(*trace, trace->extent, ThreadGrouping::Container),
                      {"name", "pid_namespace", "processes", "running_ns"}),
                 "t10 77 2 40; (unknown) null 1 10; t12 77 1 5; (host) null 1 0");
        QCOMPARE(told(report::groupTotalsTable(*trace, trace->extent, ThreadGrouping::Process, {ThreadFilter("11")}),
                      {"pid", "namespace_pid"}),
                 "11 2");
    }

    void loadsEqualTheSumsOfTheThreads()
    {
        const auto trace = std::make_shared<const Trace>(test::syntheticTrace({.cpus = 4, .threads = 40}));
        std::vector<ThreadId> threads;
        for (std::uint32_t i = 0; i < 40; i += 2)
            threads.push_back(ThreadId{i});
        const ThreadLoadIndex index(trace, threads);
        std::mt19937_64 random(1);
        // From an eighth of the trace, which the grid answers, down to a part of one of its 2,048 cells.
        for (const std::int64_t parts : {8, 64, 3000, 100'000}) {
            const Duration step = trace->extent.length() / parts;
            std::vector<Time> edges{trace->extent.begin + step * std::int64_t(random() % (parts - 6))};
            while (edges.size() < 7)
                edges.push_back(edges.back() + step);
            const double slack = 1e-4 + (parts < 2048 ? 2.0 * 20 * double(parts) / 2048 / 4 : 0);
            const std::vector<ThreadLoad> exact = threadLoads(*trace, threads, edges);
            const std::vector<ThreadLoad> indexed = index.loads(edges);
            for (std::size_t i = 0; i < exact.size(); ++i) {
                StateTotals sum;
                for (const ThreadId thread : threads)
                    sum += trace->thread(thread).states.totals({edges[i], edges[i + 1]});
                for (std::size_t layer = 0; layer < ThreadLoad::states.size(); ++layer) {
                    const double mean = toSeconds(sum[ThreadLoad::states[layer]]) / toSeconds(step);
                    QVERIFY(std::abs(exact[i].means[layer] - mean) < 1e-4);
                    QVERIFY(std::abs(indexed[i].means[layer] - mean) < slack);
                }
            }
        }
    }

    void anIndexIsTheSameOnAnyNumberOfCores()
    {
        const auto trace = std::make_shared<const Trace>(test::syntheticTrace({.threads = 4, .turns = 40'000}));
        const std::vector threads{ThreadId{0}, ThreadId{1}, ThreadId{2}};
        const ThreadLoadIndex alone(trace, threads, 1);
        const ThreadLoadIndex shared(trace, threads, 3);
        for (const std::int64_t parts : {8, 100'000}) {
            std::vector<Time> edges;
            for (std::int64_t i = 0; i <= 8; ++i)
                edges.push_back(trace->extent.end - trace->extent.length() / parts * (8 - i));
            QVERIFY(std::ranges::equal(alone.loads(edges), shared.loads(edges), {}, &ThreadLoad::means,
                                       &ThreadLoad::means));
        }
    }

    void eventRatesCountEveryEvent()
    {
        QString script;
        for (int i = 0; i <= 3000; ++i)
            script += QString("%1 0 ping;").arg(i <= 1024 ? 10 * i : 10240 + (i - 1024));
        const TracePtr trace = test::traceOfScript(script);
        const std::vector<EventRate> rates =
            eventRates(*trace, std::array{trace->extent.begin, trace->extent.begin + 5000ns, trace->extent.end});
        QCOMPARE(rates.size(), 2U);
        QCOMPARE(rates[0].perSecond(), 1e8);
        QCOMPARE(rates[0].events + rates[1].events, 3001U);
    }

    void findsStatesAndSpans()
    {
        const TracePtr trace = test::traceOfScript(
            "kernel a; 0 0 switch 0>5/0; 10 0 syscall_entry_fsync; 20 0 switch 5>0/2; 25 0 irq_handler_entry irq=3 "
            "name=nvme; 27 0 irq_handler_exit irq=3; 30 0 switch 0>5/0; 40 0 syscall_exit_fsync; 100 0 end;"
            "user a; 50 0 [vpid=5 vtid=5] app:sync_begin; 70 0 [vpid=5 vtid=5] app:sync_end");
        QCOMPARE(hitsOf(*trace, "SYNC"), "10+30 50+20");
        QCOMPARE(hitsOf(*trace, "span:sync"), "50+20");
        QCOMPARE(hitsOf(*trace, "state: sync"), "10+30");
        QCOMPARE(hitsOf(*trace, "sync", "nobody"), "");
        QCOMPARE(hitsOf(*trace, "blocked"), "20+10");
        QCOMPARE(hitsOf(*trace, "nvme"), "25+2");
        QCOMPARE(report::searchedEvents(report::SearchQuery("exit_f"), trace->eventCounts)->names,
                 QStringList{"syscall_exit_fsync"});
        QVERIFY(!report::searchedEvents(report::SearchQuery("nvme"), trace->eventCounts));
    }

    void tooManyHitsKeepTheEarliest()
    {
        report::SearchHits hits(3);
        for (const int time : {9, 7, 8, 1, 12, 5, 11, 10, 2, 6})
            hits.add({TimeRange{timeFromNs(time), timeFromNs(time)}});
        hits.sort();
        QCOMPARE(hits.places().size(), 3U);
        QCOMPARE(toNs(hits.places().back().range->begin), 5);
        QCOMPARE(toNs(*hits.cutAt()), 6);
    }
};

STALLVIEW_TEST(ProcessesTest)

} // namespace stallview::analysis

#include "processes_test.moc"
