#include "core/report/totals_tables.h"
#include "tests/support/event_helpers.h"
#include "tests/support/kernel_script.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/userspace/told_lanes.h"

#include <QRegularExpression>
#include <QTemporaryDir>

#include <set>

using namespace stallview;

/// Whose the events are, where contexts say it.
class ThreadsTest : public QObject {
    Q_OBJECT

    /// "name tid/pid", with a star for one that has states.
    static QString toldThreads(const Trace& trace)
    {
        QStringList threads;
        for (const Thread& each : trace.threads)
            threads << QStringLiteral("%1 %2/%3%4")
                           .arg(each.name)
                           .arg(valueOf(each.tid))
                           .arg(valueOf(each.pid))
                           .arg(each.hasStates() ? "*" : "");
        return threads.join(", ");
    }

private slots:
    void fromContexts_data()
    {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("threads");
        QTest::addColumn<QString>("lanes");
        QTest::newRow("user space alone")
            << "user box; 0 0 [vpid=5 vtid=5 procname=main] a; 1 1 [vpid=5 vtid=6 procname=pool] a"
            << "main 5/5, pool 6/5"
            << "5: a 0 | 6: a 1";
        QTest::newRow("a silent main thread")
            << "user box; 0 0 [vpid=5 vtid=6 procname=pool] lttng_ust_statedump:procname procname=shop"
            << "pool 6/5, shop 5/5"
            << "";
        QTest::newRow("two containers")
            << "user box; 0 0 [vtid=1 pid_ns=70 procname=web] a; 1 1 [vtid=1 pid_ns=71 procname=db] a"
            << "web 1/-1, db 1/-1"
            << "1: a 0 | 1: a 1";
        QTest::newRow("before the kernel mentions it")
            << "kernel box; 0 1 switch 0>0/0; 5 0 switch 6>0/1; 9 0 switch 0>6/0; 20 0 end;"
               "user box; 2 0 [vpid=4 vtid=6 procname=t6] a_begin; 12 0 [vpid=4 vtid=6 procname=t6] a_end"
            << "t6 6/4*"
            << "6: a 2-12";
        QTest::newRow("from the kernel alone")
            << "kernel box; 0 0 switch 0>6/0; 5 0 switch 6>7/1; 20 0 end; user box; 2 0 a_begin; 4 0 a_end; 6 0 b"
            << "t6 6/-1*, t7 7/-1*"
            << "6: a 2-4 | 7: b 6";
        QTest::newRow("system calls without switches") << "0 0 [tid=6 pid=5 procname=w] syscall_entry_poll n=1; 9 1 "
                                                          "[tid=6 pid=5 procname=w] syscall_exit_poll ret=0;"
                                                          "10 1 [tid=6 pid=5 procname=w] kmem_kfree ptr=1"
                                                       << "w 6/5"
                                                       << "6: poll 0-9 n=1 ret=0 | 6: kmem_kfree 10";
        QTest::newRow("a kernel's events with no threads")
            << "0 0 kmem_kfree; 1 0 kmem_kmalloc; 2 1 kmem_kfree"
            << ""
            << "kmem_kfree: kmem_kfree 0, kmem_kfree 2 | kmem_kmalloc: kmem_kmalloc 1";
        QTest::newRow("the logger") << "0 0 switch 0>6/0; 3 0 lttng_logger msg=\"go on\"; 4 0 kmem_kfree"
                                    << "t6 6/-1*"
                                    << "6: lttng_logger 3 msg=go on";
    }

    void fromContexts()
    {
        QFETCH(QString, script);
        const TracePtr trace = test::traceOfScript(script);
        QTEST(toldThreads(*trace), "threads");
        QTEST(test::toldLanes(*trace), "lanes");
    }

    void userSpaceAloneHasNoCpusAndNoStates()
    {
        const TracePtr trace = test::traceOfScript("user box; 0 0 [vtid=5] a; 10 1 [vtid=6] a; 20 1 [vtid=6] a");
        QVERIFY(trace->cpus.empty());
        const report::Table table = report::threadsTable(*trace, trace->extent);
        QCOMPARE(table.rows.size(), 2U);
        for (std::size_t i = 0; i < table.columns.size(); ++i)
            QVERIFY(!table.columns[i].key.endsWith("_ns") || table.rows[0].cells[i] == report::Cell());
        QCOMPARE(report::threadsTable(*trace, {trace->extent.begin + 5ns, trace->extent.end}).rows.size(), 1U);
    }

    void eventsHaveTheThreadOfTheirContext()
    {
        const QTemporaryDir folder;
        const TracePtr trace =
            test::load(test::writeScript(folder.path(), "user box; 0 0 [vtid=5] a; 1 0 [vtid=6] b; 2 1 [vtid=5] c"));
        QString names;
        for (const EventRecord& event :
             test::eventsOf(test::readerOf(trace), {test::wholeOf(*trace), {.tid = Tid{5}}})) {
            names += event.name;
            QCOMPARE(event.thread, ThreadId{0});
        }
        QCOMPARE(names, "ac");
    }

    void requestsAreOnTheirWorkers_data()
    {
        QTest::addColumn<QString>("part");
        QTest::newRow("with the kernel") << "";
        QTest::newRow("alone") << "/ust";
    }

    void requestsAreOnTheirWorkers()
    {
        QFETCH(QString, part);
        const QString folder = test::recording("requests");
        SKIP_WITHOUT(folder);
        std::set<QString> truth;
        const QRegularExpression line(R"(tid=(\d+) comm=(\S+) request (id=\d+ kind=\S+))");
        for (const QRegularExpressionMatch& match :
             line.globalMatch(QString::fromUtf8(test::readFile(folder + "/truth.txt"))))
            truth.insert(match.captured(2) + " (" + match.captured(1) + ") " + match.captured(3));
        QCOMPARE(truth.size(), 300U);

        const TracePtr trace = test::load({folder + part});
        std::set<QString> found;
        for (const test::PlacedSpan& each : test::spansOf(*trace)) {
            if (trace->name(each.span.name) == "shop:request" && each.span.ends == Span::Ends::Whole)
                found.insert(trace->threadName(each.lane->info.thread) + ' ' + test::toldFields(*trace, each));
        }
        QVERIFY(found == truth);
    }

    void rosCallbacksHaveTheirNames()
    {
        const QString archive = test::referencePath("formats/ust-ros2.tar.xz");
        SKIP_WITHOUT(archive);
        const QString folder = test::unpacked(archive) + "/ust-ros2";
        const TracePtr trace = test::load({folder});
        QCOMPARE(std::ranges::count_if(test::spansOf(*trace),
                                       [&](const test::PlacedSpan& each) {
                                           return trace->name(each.span.name) == "ros2:callback" &&
                                                  each.span.ends == Span::Ends::Whole &&
                                                  test::toldFields(*trace, each).startsWith("symbol=");
                                       }),
                 6065);
    }
};

STALLVIEW_TEST(ThreadsTest)
#include "threads_test.moc"
