#include "core/analysis/critical_path.h"
#include "tests/support/ctf_writer.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/ui/panel_helpers.h"
#include "ui/panels/jvm/gc_panel.h"
#include "ui/panels/parts/chart.h"
#include "ui/panels/path_panel.h"
#include "ui/panels/selection_panel.h"

#include <QBuffer>
#include <QClipboard>
#include <QGuiApplication>
#include <QTabBar>
#include <QTemporaryDir>

using namespace stallview;

class LongTablesTest : public QObject {
    Q_OBJECT

    static qsizetype savedRows(const TableView& table)
    {
        QBuffer csv;
        csv.open(QIODevice::WriteOnly);
        table.writeCsv(csv);
        return csv.data().count('\n') - 1;
    }

private slots:
    void theLongestStopOfADayIsOnTop()
    {
        constexpr int count = 50'010;
        Jvm jvm;
        for (int i = 0; i < count; ++i)
            jvm.stops.push_back({.range = {Time(i * 1s), Time(i * 1s) + (i == count - 2 ? 600ms : 1ms)}});
        jvm.span = {Time(), Time(count * 1s)};
        Trace trace;
        trace.span = jvm.span;
        trace.jvms = {std::make_shared<Jvm>(std::move(jvm))};
        ViewState view;
        view.setTrace(std::make_shared<Trace>(std::move(trace)));
        GcPanel panel(view);
        QVERIFY(test::settle(panel));
        auto* tabs = test::findNamed<QTabBar>(panel, "Tables");
        for (int tab = 0; tab < tabs->count() && tabs->tabText(tabs->currentIndex()) != "Safepoints"; ++tab)
            tabs->setCurrentIndex(tab);
        QVERIFY(test::settle(panel));
        auto* table = test::findNamed<TableView>(panel, "Collections");
        int length = 0;
        while (length < table->model()->columnCount() && table->model()->headerData(length, Qt::Horizontal) != "Length")
            ++length;
        table->sortByColumn(length, Qt::DescendingOrder);
        QCOMPARE(table->model()->index(0, length).data().toString(), "600 ms");
        QCOMPARE(savedRows(*table), count);
    }

    void aLongPathIsCutAfterSortingAndSavedWhole()
    {
        // A thread that is preempted again and again, each time for a little less.
        constexpr int turns = 10'100;
        test::CtfWriter writer({.cpus = 1, .eventsPerPacket = 1'000'000});
        const QString switching = "%1 0 sched_switch prev_comm=t%2 prev_tid=%2 prev_state=0 next_comm=t%3 next_tid=%3";
        qint64 time = 0;
        for (int turn = turns; turn > 0; --turn) {
            writer.addScript(switching.arg(time += turn).arg(20).arg(10));
            writer.addScript(switching.arg(time += turns).arg(10).arg(20));
        }
        const QTemporaryDir folder;
        writer.write(folder.path());
        ViewState view;
        view.setTrace(test::load({folder.path()}));
        const ThreadId thread = view.trace()->threadsWithTid(Tid{10}).at(0);
        view.jumpTo({std::nullopt, thread});
        PathPanel panel(view);
        QVERIFY(test::settle(panel));
        auto* table = test::findNamed<TableView>(panel, "Path segments");
        QCOMPARE(table->model()->rowCount(), 20'000);
        QCOMPARE(savedRows(*table), summarisePath(*view.trace(), thread, view.analysedRange()).segmentCount);

        table->sortByColumn(1, Qt::AscendingOrder);
        QVERIFY(test::settle(panel));
        QCOMPARE(table->model()->index(0, 1).data().toString(), "1 ns");
        table->selectAll();
        table->copySelection();
        QVERIFY(QGuiApplication::clipboard()->text().endsWith("Save as CSV writes all.\n"));
    }

    void aChosenWaitNamesWhoHeldMostOfIt()
    {
        test::CtfWriter writer({.cpus = 1});
        const QString switching = "%1 0 sched_switch prev_comm=t%2 prev_tid=%2 prev_state=0 next_comm=t%3 next_tid=%3";
        for (const auto& [time, from, to] :
             {std::array{0, 0, 10}, {1000, 10, 20}, {1010, 20, 30}, {2000, 30, 10}, {3000, 10, 20}})
            writer.addScript(switching.arg(time).arg(from).arg(to));
        const QTemporaryDir folder;
        writer.write(folder.path());
        ViewState view;
        view.setTrace(test::load({folder.path()}));
        SelectionPanel panel(view);
        view.jumpTo({TimeRange{view.origin() + 1us, view.origin() + 2us}, view.trace()->threadsWithTid(Tid{10}).at(0)});
        QVERIFY(test::settle(panel));
        const QString figures = test::findNamed<QWidget>(panel, "Figures")->accessibleDescription();
        QVERIFY2(figures.contains("t30 (30) 99.0 %") && !figures.contains("t20"), qPrintable(figures));
    }

    void unknownTimeIsNoLoad()
    {
        // Nothing says what the CPU did before its first switch, at 90 % of the trace.
        test::CtfWriter writer({.cpus = 1});
        writer.addScript("0 0 filler");
        writer.addScript("900000 0 sched_switch prev_comm=t10 prev_tid=10 prev_state=1 next_comm=swapper next_tid=0");
        writer.addScript("1000000 0 filler");
        const QTemporaryDir folder;
        writer.write(folder.path());
        ViewState view;
        view.setTrace(test::load({folder.path()}));
        QVERIFY(view.trace()->cpus.at(0).states.totals(view.trace()->span)[State::Unknown] >= 900us);
        SelectionPanel panel(view);
        QVERIFY(test::settle(panel));
        const QList<QCPGraph*> load = test::findNamed<Chart>(panel, "CPU use")->yAxis->graphs();
        QVERIFY(!load.isEmpty());
        for (QCPGraph* graph : load)
            QCOMPARE(graph->dataMainValue(10), 0.0);
    }
};

STALLVIEW_TEST(LongTablesTest)
#include "long_tables_test.moc"
