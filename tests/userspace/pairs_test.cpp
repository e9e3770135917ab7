#include "core/load/loader.h"
#include "tests/support/kernel_script.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/userspace/told_lanes.h"

#include <QRegularExpression>
#include <QTemporaryDir>

#include <random>
#include <set>

using namespace stallview;

/// How begins and ends become spans.
class PairsTest : public QObject {
    Q_OBJECT

    /// "@15" in the script stands for the contexts of thread 15, which is in process 10.
    static TracePtr traceOf(QString script, const trackers::TrackerSettings& settings = {})
    {
        const QTemporaryDir folder;
        script.replace(QRegularExpression("@(\\d)(\\d)"), "[vpid=\\1# vtid=\\1\\2]").replace(QChar(u'#'), QChar(u'0'));
        return *load::loadTrace(
            {.paths = test::writeScript(folder.path(), "user box;" + script), .useCache = false, .tracking = settings});
    }

private slots:
    void byName_data()
    {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("lanes");
        QTest::newRow("every ending, nested")
            << "0 0 @11 p:a_begin; 1 0 @11 p:b_start; 2 0 @11 p:c_entry; 3 0 @11 p:c_exit; 4 0 @11 p:b_stop;"
               "5 0 @11 p:d_start; 6 0 @11 p:d_end; 7 1 @11 p:a_end"
            << "11: p:a 0-7, .p:b 1-4, ..p:c 2-3, .p:d 5-6";
        QTest::newRow("threads apart") << "0 0 @11 a_begin; 1 1 @12 a_begin; 2 0 @11 a_end; 3 1 @12 a_end"
                                       << "11: a 0-2 | 12: a 1-3";
        QTest::newRow("overlapping") << "0 0 @11 a_begin; 1 0 @11 b_begin; 2 0 @11 a_end; 3 0 @11 b_end"
                                     << "11: a 0-2, .b 1-3";
        QTest::newRow("fields of both ends") << "0 0 @11 a_begin id=1 n=2 kind=buy; 5 0 @11 a_end id=1 n=3 ratio=0x1f"
                                             << "11: a 0-5 id=1 n=2 kind=buy end.n=3 ratio=0x1f";
        QTest::newRow("ids across threads")
            << "0 0 @11 a_begin id=1; 1 0 @11 a_begin id=2; 2 1 @12 a_end id=1; 3 1 @13 a_end id=2"
            << "11: a 0-2 id=1, .a 1-3 id=2";
        QTest::newRow("a text as id, and a field that is none")
            << "0 0 @11 job_begin worker_id=1 job_id=x; 2 1 @12 job_end worker_id=2 job_id=x"
            << "11: job 0-2 worker_id=1 job_id=x end.worker_id=2";
        QTest::newRow("an id is its own thread's first")
            << "0 0 @11 a_begin id=1; 1 1 @12 a_begin id=1; 2 1 @12 a_end id=1; 3 0 @11 a_end id=1"
            << "11: a 0-3 id=1 | 12: a 1-2 id=1";
        QTest::newRow("an id that is used again") << "0 0 @11 a_begin id=1; 5 0 @12 a_begin id=1; 6 1 @13 a_end id=1"
                                                  << "11: a 0-6? id=1 | 12: a 5-6 id=1";
        QTest::newRow("an id stays in its process") << "0 0 @11 a_begin id=1; 2 1 @21 a_end id=1"
                                                    << "11: a 0-0? id=1 | 21: a ?0-2 id=1";
        QTest::newRow("cut by the trace's ends")
            << "0 0 @12 tick; 2 0 @11 a_end; 3 0 @11 a_begin; 4 0 @11 b_begin; 6 0 @11 b_end"
            << "12: tick 0 | 11: a ?0-2, a 3-6?, .b 4-6";
        QTest::newRow("an inner end left out")
            << "0 0 @11 a_begin; 1 0 @11 b_begin; 2 0 @11 a_end; 3 0 @11 a_begin; 4 0 @11 b_begin; 5 0 @11 b_end;"
               "6 0 @11 a_end"
            << "11: a 0-2, .b 1-2?, a 3-6, .b 4-5";
        QTest::newRow("an outer end left out") << "0 0 @11 a_begin; 2 0 @11 a_begin; 3 0 @11 a_end"
                                               << "11: a 0-2?, a 2-3";
        QTest::newRow("recursion that the trace's end cuts")
            << "0 0 @11 a_begin; 1 0 @11 a_begin; 2 0 @11 a_begin; 3 0 @11 a_end; 4 0 @11 a_end"
            << "11: a 0-4?, .a 1-4, ..a 2-3";
        QTest::newRow("no span across a loss") << "0 0 @11 a_begin; 10 0 lose; 20 0 @11 a_end"
                                               << "11: a 0-0?, a ?10-20";
        QTest::newRow("but for a unique id") << "0 0 @11 a_begin id=1; 10 0 lose; 20 0 @11 a_end id=1"
                                             << "11: a 0-20 id=1";
        QTest::newRow("another CPU's loss") << "0 0 @11 a_begin; 1 1 @12 tick; 10 1 lose; 20 0 @11 a_end; 21 1 @12 tick"
                                            << "11: a 0-20 | 12: tick 1, tick 21";
        QTest::newRow("a begin with no end event is a mark") << "0 0 @11 a_start n=1"
                                                             << "11: a_start 0 n=1";
        QTest::newRow("without threads, only ids pair up") << "0 0 a_begin; 1 0 b_begin id=1; 2 0 a_end; 3 1 b_end id=1"
                                                           << "a_begin: a_begin 0 | b: b 1-3 id=1 | a_end: a_end 2";
        QTest::newRow("the tracer's own events")
            << "0 0 @11 lttng_ust_statedump:start; 1 0 @11 lttng_ust_statedump:end; 2 0 @11 lttng_ust_tracef:event "
               "_msg_length=2 msg=hi"
            << "11: lttng_ust_tracef:event 2 msg=hi";
        QTest::newRow("ROS 2 names are their process's")
            << "0 0 @11 ros2:rclcpp_callback_register callback=0x1 symbol=tick;"
               "1 0 @12 ros2:callback_start callback=0x1; 2 0 @12 ros2:callback_end callback=0x1;"
               "3 0 @21 ros2:callback_start callback=0x1; 4 0 @21 ros2:callback_end callback=0x1"
            << "11: ros2:rclcpp_callback_register 0 callback=0x1 symbol=tick | 12: ros2:callback 1-2 symbol=tick "
               "callback=0x1 | 21: ros2:callback 3-4 callback=0x1";
    }

    void byName()
    {
        QFETCH(QString, script);
        QTEST(test::toldLanes(*traceOf(script)), "lanes");
    }

    void namedByTheUser()
    {
        const QString script = "0 0 @11 q:job_put n=7; 1 1 @21 q:job_take n=7; 4 1 @21 q:done n=7";
        const TracePtr trace = traceOf(script, {.pairs = {{"q:job_put", "q:job_take", "n"}, {"q:job_take", "q:done"}}});
        QCOMPARE(test::toldLanes(*trace), "11: q:job 0-1 n=7 | 21: q:job_take 1-4 n=7 end.n=7");
        QVERIFY(std::ranges::none_of(trace->diagnostics, &Diagnostic::isWarning));
    }

    void whatCannotBePairedOrPlottedIsNamed()
    {
        const TracePtr trace = traceOf("0 0 @11 a s=x; 1 0 @11 b",
                                       {.pairs = {{"a", "c"}, {"a", "b", "s"}}, .plots = {{"a", "s"}, {"d", "n"}}});
        QStringList causes;
        for (const Diagnostic& each : trace->diagnostics) {
            if (each.isWarning())
                causes << each.message.section(": ", 1);
        }
        QCOMPARE(causes.join(' '), "the trace has no event c. b has no integer or text field s. a has no numeric field "
                                   "s. the trace has no event d.");
    }

    void plotsAreByProcess()
    {
        const TracePtr trace = traceOf("0 0 @11 q n=-3; 1 0 @21 q n=9; 2 0 @12 q n=4", {.plots = {{"q", "n"}}});
        QStringList plots;
        for (const Lane& lane : trace->lanes) {
            if (const CounterLane* counter = lane.counter())
                plots << QStringLiteral("%1 %2..%3")
                             .arg(lane.info.title)
                             .arg(counter->allTotals().least)
                             .arg(counter->allTotals().most);
        }
        QCOMPARE(plots, QStringList({"n of q (10) -3..4", "n of q (20) 9..9"}));
    }

    void theCacheKnowsTheSettings()
    {
        const QTemporaryDir folder;
        load::LoadRequest request{test::writeScript(folder.path(), "user box; 0 0 [vtid=5] a; 1 0 [vtid=5] b")};
        QCOMPARE(test::toldLanes(**load::loadTrace(request)), "5: a 0, b 1");
        request.tracking.pairs = {{"a", "b"}};
        for (int opening = 0; opening < 2; ++opening)
            QCOMPARE(test::toldLanes(**load::loadTrace(request)), "5: a 0-1");
    }

    void deepAndUnbalanced()
    {
        constexpr int depth = 10'000;
        QString script;
        for (int i = 0; i < 3 * depth; ++i)
            script += QStringLiteral("%1 0 @11 %2;").arg(i).arg(i < depth ? "a_begin" : "a_end");
        const TracePtr trace = traceOf(script);
        const std::vector<test::PlacedSpan> spans = test::spansOf(*trace);
        QCOMPARE(spans.size(), std::size_t(2 * depth));
        for (int i = 0; i < depth; ++i) {
            QCOMPARE(spans[i].level, std::size_t(i));
            QCOMPARE(spans[i].span.range.length().count(), 2 * (depth - i) - 1);
            QCOMPARE(spans[depth + i].level, 0U);
            QCOMPARE(spans[depth + i].span.ends, Span::Ends::BeginMissing);
        }
    }

    /// Requests begin and end on any thread, and one half in ten is left out.
    void wholeSpansAreThoseWithBothEnds()
    {
        std::mt19937 random(13);
        QString script = "0 0 @11 tick;";
        std::multiset<QString> expected;
        int halves = 0;
        for (int id = 0; id < 2000; ++id) {
            const auto begin = 1 + random() % 100'000;
            const auto end = begin + 1 + random() % 3000;
            const auto tid = 11 + random() % 4;
            const auto missing = random() % 10;
            if (missing != 0)
                script += QStringLiteral("%1 0 @%2 a_begin id=%3;").arg(begin).arg(tid).arg(id);
            if (missing != 1)
                script += QStringLiteral("%1 1 @%2 a_end id=%3;").arg(end).arg(11 + random() % 4).arg(id);
            if (missing > 1)
                expected.insert(QStringLiteral("%1 %2 %3 id=%4").arg(tid).arg(begin).arg(end).arg(id));
            halves += missing > 1 ? 0 : 1;
        }
        const TracePtr trace = traceOf(script);
        std::multiset<QString> found;
        for (const test::PlacedSpan& each : test::spansOf(*trace)) {
            if (each.span.ends != Span::Ends::Whole)
                --halves;
            else if (each.span.category != Category::Mark)
                found.insert(QStringLiteral("%1 %2 %3 %4")
                                 .arg(valueOf(trace->thread(each.lane->info.thread).tid))
                                 .arg((each.span.range.begin - trace->extent.begin).count())
                                 .arg((each.span.range.end - trace->extent.begin).count())
                                 .arg(test::toldFields(*trace, each)));
        }
        QVERIFY(found == expected);
        QCOMPARE(halves, 0);
    }
};

STALLVIEW_TEST(PairsTest)
#include "pairs_test.moc"
