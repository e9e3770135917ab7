#include "core/analysis/critical_path.h"
#include "tests/support/kernel_script.h"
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

using namespace stallview;

class LongTablesTest : public QObject {
    Q_OBJECT

    static qsizetype savedRows(const ui::TableView& table)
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
        jvm.extent = {Time(), Time(count * 1s)};
        Trace trace;
        trace.extent = jvm.extent;
        trace.jvms = {std::make_shared<Jvm>(std::move(jvm))};
        ui::ViewState view;
        view.setTrace(std::make_shared<Trace>(std::move(trace)));
        ui::GcPanel panel(view);
        QVERIFY(test::settle(panel));
        auto* tabs = test::findNamed<QTabBar>(panel, "Tables");
        for (int tab = 0; tab < tabs->count() && tabs->tabText(tabs->currentIndex()) != "Safepoints"; ++tab)
            tabs->setCurrentIndex(tab);
        QVERIFY(test::settle(panel));
        auto* table = test::findNamed<ui::TableView>(panel, "Collections");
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
        QString script;
        qint64 time = 0;
        for (int turn = turns; turn > 0; --turn) {
            script += QStringLiteral("%1 0 switch 20>10/0;").arg(time += turn);
            script += QStringLiteral("%1 0 switch 10>20/0;").arg(time += turns);
        }
        ui::ViewState view;
        view.setTrace(test::traceOfScript(script, {.cpus = 1, .eventsPerPacket = 1'000'000}));
        const ThreadId thread = view.trace()->threadsWithTid(Tid{10}).at(0);
        view.jumpTo({std::nullopt, thread});
        ui::PathPanel panel(view);
        QVERIFY(test::settle(panel));
        auto* table = test::findNamed<ui::TableView>(panel, "Path segments");
        QCOMPARE(table->model()->rowCount(), 20'000);
        QCOMPARE(savedRows(*table), analysis::summarisePath(*view.trace(), thread, view.analysedRange()).segmentCount);

        table->sortByColumn(1, Qt::AscendingOrder);
        QVERIFY(test::settle(panel));
        QCOMPARE(table->model()->index(0, 1).data().toString(), "1 ns");
        table->selectAll();
        table->copySelection();
        QVERIFY(QGuiApplication::clipboard()->text().endsWith("Save as CSV writes all.\n"));
    }

    void aChosenWaitNamesWhoHeldMostOfIt()
    {
        ui::ViewState view;
        view.setTrace(
            test::traceOfScript("0 0 run 10; 1000 0 run 20; 1010 0 run 30; 2000 0 run 10; 3000 0 run 20", {.cpus = 1}));
        ui::SelectionPanel panel(view);
        view.jumpTo({TimeRange{view.origin() + 1us, view.origin() + 2us}, view.trace()->threadsWithTid(Tid{10}).at(0)});
        QVERIFY(test::settle(panel));
        const QString figures = test::findNamed<QWidget>(panel, "Figures")->accessibleDescription();
        QVERIFY2(figures.contains("t30 (30) 99.0 %") && !figures.contains("t20"), qPrintable(figures));
    }

    void unknownTimeIsNoLoad()
    {
        // Nothing says what the CPU did before its first switch, at 90 % of the trace.
        ui::ViewState view;
        view.setTrace(test::traceOfScript("0 0 filler; 900us 0 switch 10>0/1; 1ms 0 filler", {.cpus = 1}));
        QVERIFY(view.trace()->cpus.at(0).states.totals(view.trace()->extent)[State::Unknown] >= 900us);
        ui::SelectionPanel panel(view);
        QVERIFY(test::settle(panel));
        const QList<QCPGraph*> load = test::findNamed<ui::Chart>(panel, "CPU use")->yAxis->graphs();
        QVERIFY(!load.isEmpty());
        for (QCPGraph* graph : load)
            QCOMPARE(graph->dataMainValue(10), 0.0);
    }
};

STALLVIEW_TEST(LongTablesTest)
#include "long_tables_test.moc"
