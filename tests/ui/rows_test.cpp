#include "core/jvm/lanes/jvm_lanes.h"
#include "tests/support/synthetic_trace.h"
#include "tests/support/test_registry.h"
#include "tests/ui/row_helpers.h"
#include "ui/timeline/row_shape.h"

#include <algorithm>

namespace stallview::ui {

class RowsTest : public QObject {
    Q_OBJECT

    static TracePtr shared(Trace trace) { return std::make_shared<const Trace>(std::move(trace)); }

    static std::vector<ThreadId> listedThreads(const RowModel& model)
    {
        std::vector<ThreadId> threads;
        for (const Row& row : model.rows()) {
            if (row.id.shape == RowId::Shape::Thread)
                threads.push_back(row.id.thread());
        }
        return threads;
    }

private slots:
    void listsTheBusiestFirstAndFoldsSleepersAway()
    {
        ViewState view;
        RowModel model(view);
        view.setTrace(shared(test::syntheticTrace({.threadsPerProcess = 1})));
        const auto timeOf = [&](ThreadId id) { return view.trace()->thread(id).states.totals(view.trace()->extent); };
        QCOMPARE(listedThreads(model).size(), 11U);
        QVERIFY(std::ranges::is_sorted(listedThreads(model), std::greater(),
                                       [&](ThreadId id) { return timeOf(id).onCpu(); }));
        QCOMPARE(test::rowNames(model).last(), "Not seen running");

        view.setThreadOrder(ThreadOrder::LongestWait);
        QVERIFY(std::ranges::is_sorted(listedThreads(model), std::greater(),
                                       [&](ThreadId id) { return timeOf(id)[State::WaitCpu]; }));
        model.uncover(RowId::of(ThreadId{11}));
        QCOMPARE(test::rowNames(model).last(), "worker-11");
    }

    void filters_data()
    {
        QTest::addColumn<QString>("filter");
        QTest::addColumn<QList<int>>("threads");
        QTest::newRow("name, in any case, sleepers too") << "KER-1" << QList{1, 10, 11};
        QTest::newRow("tid") << "1005" << QList{5};
        QTest::newRow("pid") << "1004" << QList{4, 5, 6, 7};
        QTest::newRow("several") << "1002, worker-9," << QList{2, 9};
        QTest::newRow("nothing") << "nobody" << QList<int>();
    }

    void filters()
    {
        QFETCH(QString, filter);
        QFETCH(QList<int>, threads);
        ViewState view;
        const RowModel model(view);
        view.setTrace(shared(test::syntheticTrace({})));
        view.setFilter(filter);
        QList<int> listed;
        for (const ThreadId thread : listedThreads(model))
            listed << static_cast<int>(thread);
        std::sort(listed.begin(), listed.end());
        QCOMPARE(listed, threads);
    }

    void hidesThreadsThatAreInactiveInARange()
    {
        ViewState view;
        const RowModel model(view);
        view.setTrace(shared(test::syntheticTrace({.cpus = 1})));
        const Time woken = view.trace()->threads[5].marks[0].time;
        view.setActiveRange(TimeRange{woken, woken + 1ns});
        QCOMPARE(listedThreads(model), std::vector{ThreadId{5}});
    }

    void pinnedAndRaisedRowsComeFirstAndOnlyOnce()
    {
        ViewState view;
        const RowModel model(view);
        view.setTrace(shared(test::syntheticTrace({})));
        view.setFilter("worker-3");
        view.togglePinned(RowId::of(CpuId{1}));
        view.togglePinned(RowId::of(ThreadId{7}));
        view.setRaisedRows({"Involved", {ThreadId{7}, ThreadId{2}, ThreadId{2}}});
        QCOMPARE(test::rowNames(model), (QStringList{"Pinned", "CPU 1", "worker-7", "Involved", "worker-2", "CPUs",
                                                     "CPU 0", "Threads", "worker-0", "worker-3"}));
    }

    void theOrderHoldsWhileLoading()
    {
        const auto partial = [](int turns) {
            Trace trace = test::syntheticTrace({.threadsPerProcess = 1, .turns = turns});
            trace.loadedUntil = trace.extent.end;
            return shared(trace);
        };
        ViewState view;
        const RowModel model(view);
        view.setTrace(partial(6));
        std::vector<ThreadId> before = listedThreads(model);
        view.updateTrace(partial(900));
        std::vector<ThreadId> after = listedThreads(model);
        QCOMPARE(after.size(), 11U);
        after.resize(before.size());
        QCOMPARE(after, before);
    }

    void groupsByHost()
    {
        Trace trace = test::syntheticTrace({.threads = 3, .threadsPerProcess = 1});
        trace.hosts = {"db", "web"};
        trace.cpus[1].host = trace.threads[0].host = trace.threads[2].host = HostId{1};
        ViewState view;
        view.setTrace(shared(trace));
        QCOMPARE(test::rowNames(RowModel(view)),
                 (QStringList{"db · CPUs", "db CPU 0", "db · Threads", "worker-1", "web · CPUs", "web CPU 1",
                              "web · Threads", "worker-0", "Not seen running"}));

        view.setRaisedRows({.title = "A stall", .threads = {ThreadId{0}}});
        const RowModel model(view);
        const auto aside = [&](ThreadId thread) {
            const Row& row = *model.find(RowId::of(thread));
            return shapeOf(row.id).caption(model, row).aside;
        };
        QVERIFY(aside(ThreadId{0}).startsWith("web · "));
        QVERIFY(!aside(ThreadId{1}).contains("db"));
    }

    void aJvmThatIsNotPlacedIsSaidSoAndNotDrawn()
    {
        Trace trace = test::syntheticTrace({});
        Jvm placed = test::syntheticJvm(trace, 5, 5);
        Jvm lost = placed;
        lost.name = "Lost";
        lost.clock = {.method = ClockFit::Method::Unplaced, .explanation = "It ran a day earlier."};
        trace.jvms = {std::make_shared<Jvm>(lost), std::make_shared<Jvm>(placed)};
        jvm::addJvmLanes(trace);
        ViewState view;
        view.setTrace(shared(trace));
        const RowModel model(view);
        QCOMPARE(test::rowNames(model).mid(0, 6), (QStringList{"JVM · Lost", "JVM · Synthetic", "Pauses and safepoints",
                                                               "Compilations", "Heap used", "CPUs"}));
        QVERIFY(captionOf(model.rows().front(), model).note.contains("It ran a day earlier."));
        QCOMPARE(model.membership(ThreadId{0})->group, LaneGroupId{1});
    }
};

STALLVIEW_TEST(RowsTest)

} // namespace stallview::ui

#include "rows_test.moc"
