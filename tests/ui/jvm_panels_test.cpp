#include "tests/jvm/jvm_helpers.h"
#include "tests/support/test_registry.h"
#include "tests/ui/panel_helpers.h"
#include "ui/panels/jvm/compiler_panel.h"
#include "ui/panels/jvm/gc_panel.h"
#include "ui/panels/jvm/heap_panel.h"
#include "ui/panels/jvm/heap_tiles.h"
#include "ui/panels/parts/chart.h"
#include "ui/panels/parts/figure_strip.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QLineEdit>
#include <QTabBar>
#include <QToolTip>

using namespace stallview;
using namespace stallview::test;

class JvmPanelsTest : public QObject {
    Q_OBJECT

    const TracePtr m_sample = test::load({recording("jvm-g1")});

    [[nodiscard]] static bool open(ui::Panel& panel)
    {
        panel.resize(420, 630);
        return settle(panel);
    }

    [[nodiscard]] static bool chooseTable(ui::Panel& panel, int tab)
    {
        auto* tabs = findNamed<QTabBar>(panel, "Tables");
        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(tab).center());
        return settle(panel);
    }

    static QString labelText(const ui::Panel& panel, const QString& name)
    {
        return findNamed<QLabel>(panel, name)->text();
    }
    static void press(const ui::Panel& panel, const QString& name)
    {
        QTest::mouseClick(findNamed<QAbstractButton>(panel, name), Qt::LeftButton);
    }

private slots:
    void gcPanelFollowsTheSelection()
    {
        ui::ViewState view;
        view.setTrace(m_sample);
        ui::GcPanel panel(view);
        QVERIFY(open(panel));
        QVERIFY(labelText(panel, "Clock").contains("fitted to its threads") &&
                labelText(panel, "Clock").contains("within"));
        const auto* figures = panel.findChild<ui::FigureStrip*>();
        QCOMPARE(figures->text("pause_max_ns"), "752 ms");

        const Collection& last = m_sample->jvms.front()->collections.back();
        view.setSelectedRange(last.range);
        QVERIFY(chooseTable(panel, 1));
        QCOMPARE(figures->text("collections"), "1");
        clickRow(*panel.findChild<ui::TableView*>(), 0);
        QVERIFY(view.markedRange() == last.range);
    }

    void stopInTheChartLeadsToTheTimeline()
    {
        ui::ViewState view;
        view.setTrace(m_sample);
        ui::GcPanel panel(view);
        QVERIFY(open(panel));
        const std::vector<JvmStop>& stops = m_sample->jvms.front()->stops;
        const TimeRange longest =
            std::ranges::max_element(stops, {}, [](const JvmStop& stop) { return stop.range.length(); })->range;
        auto* chart = findNamed<ui::Chart>(panel, "Stops over time");
        chart->replot();
        const QPointF dot(chart->xAxis->coordToPixel(chart->coordinate(longest.begin)),
                          chart->yAxis->coordToPixel(toSeconds(longest.length())));
        QTest::mouseClick(chart, Qt::LeftButton, {}, dot.toPoint());
        QVERIFY(view.markedRange() == longest);
    }

    void stallsAreCountedDrawnAndListed()
    {
        ui::ViewState view;
        view.setTrace(std::make_shared<const Trace>(withJvmContents({"[0.000s] Using The Z Garbage Collector\n"
                                                                     "[0.100s] GC(0) Pause Mark Start 0.010ms\n"
                                                                     "[1.000s] Allocation Stall (main) 800.000ms\n"})));
        ui::GcPanel panel(view);
        QVERIFY(open(panel) && chooseTable(panel, 4));
        QCOMPARE(panel.findChild<ui::FigureStrip*>()->text("application_throughput"), "20.0 %");
        QVERIFY(findNamed<ui::Chart>(panel, "Stops over time")->yAxis->range().contains(0.8));
        clickRow(*panel.findChild<ui::TableView*>(), 0);
        QVERIFY(view.markedRange() == (TimeRange{Time(200ms), Time(1s)}));
    }

    void failedMethodsAreOneClickAway()
    {
        ui::ViewState view;
        view.setTrace(m_sample);
        ui::CompilerPanel panel(view);
        QVERIFY(open(panel));
        QCOMPARE(findNamed<QTabBar>(panel, "Tables")->tabText(1), "Failed (2)");
        // One of the two succeeded at its second try, so a figure of those that did not would read 1.
        QCOMPARE(panel.findChild<ui::FigureStrip*>()->text("failed"), "");
        QVERIFY(chooseTable(panel, 1));
        auto* table = panel.findChild<ui::TableView*>();
        QCOMPARE(table->table().rows.size(), 2U);
        const QString method = std::get<QString>(table->table().rows[0].cells.back());

        clickRow(*table, 0);
        QVERIFY(chooseTable(panel, 4));
        QVERIFY(!table->table().rows.empty());
        for (const report::TableRow& row : table->table().rows)
            QCOMPARE(std::get<QString>(row.cells[5]), method);

        QVERIFY(chooseTable(panel, 0));
        QTest::keyClicks(findNamed<QLineEdit>(panel, "Search methods"), "hashmap");
        QVERIFY(settle(panel));
        QVERIFY(!table->table().rows.empty());
        for (const report::TableRow& row : table->table().rows)
            QVERIFY(std::get<QString>(row.cells.back()).contains("HashMap"));
    }

    void defaultSettingsAreExplained()
    {
        const QString path = jvmReference("recorded/jfr/jdk21-g1-default.jfr");
        SKIP_WITHOUT(path);
        ui::ViewState view;
        view.setTrace(test::load({path}));
        ui::CompilerPanel panel(view);
        QVERIFY(open(panel));
        QVERIFY(labelText(panel, "Warning").contains("Only compilations of 1.00 s or more"));
        QVERIFY(!panel.findChild<ui::FigureStrip*>()->text("lifetime_compilations").isEmpty());
        QVERIFY(panel.findChild<ui::FigureStrip*>()->accessibleDescription().contains("Compile time since start"));
    }

    void heapIsWatchedThroughAFullCollection()
    {
        ui::ViewState view;
        view.setTrace(m_sample);
        ui::HeapPanel panel(view);
        QVERIFY(open(panel));
        const auto* legend = findNamed<ui::TileLegend>(panel, "Legend");
        press(panel, "Next full GC");
        QCOMPARE(labelText(panel, "Moment"), "Before GC 25, G1Full, System.gc()");
        QVERIFY(!legend->labels().contains("Eden 0"));
        press(panel, "Next collection");
        QCOMPARE(labelText(panel, "Moment"), "After GC 25, G1Full, System.gc()");
        // The log's line for it says "Old regions: 63->43".
        QVERIFY(legend->labels().contains("Eden 0") && legend->labels().contains("Old 43"));
        press(panel, "Previous collection");
        QVERIFY(labelText(panel, "Moment").startsWith("Before GC 25"));

        findNamed<QComboBox>(panel, "Stream")->setCurrentText("Bytes used");
        QVERIFY(settle(panel));
        QVERIFY(labelText(panel, "Summary").contains("MiB of"));
        auto* grid = findNamed<ui::TileGrid>(panel, "Heap regions");
        QTest::mouseMove(grid, grid->tileBox(3).center().toPoint());
        QTRY_VERIFY(QToolTip::text().contains("Region 3"));
    }

    void panelsWithoutDataSayWhatToRecord()
    {
        ui::ViewState view;
        view.setTrace(test::load({recording("jvm-g1") + "/gc.log"}));
        ui::CompilerPanel compiler(view);
        ui::HeapPanel heap(view);
        ui::GcPanel gc(view);
        QVERIFY(open(compiler) && open(heap));
        QCOMPARE(emptyHeadline(compiler), "No compiler events");
        QCOMPARE(emptyHeadline(heap), "No heap regions");
        view.setTrace(test::load({recording("chain")}));
        QVERIFY(open(gc));
        QCOMPARE(emptyHeadline(gc), "No JVM in this trace");
    }

    void jvmThatDoesNotFitIsShownWithAWarning()
    {
        ui::ViewState view;
        view.setTrace(std::make_shared<const Trace>(
            withJvmContents({"[9.000s] GC(0) Pause Full (System.gc()) 9M->1M(64M) 5.000ms\n"}, *m_sample)));
        ui::GcPanel panel(view);
        QVERIFY(open(panel));
        QTest::keyClick(findNamed<QComboBox>(panel, "JVM"), Qt::Key_Down);
        QVERIFY(settle(panel));
        QVERIFY(labelText(panel, "Clock").contains("not placed"));
        QCOMPARE(panel.findChild<ui::FigureStrip*>()->text("pause_total_ns"), "5.00 ms");
    }
};

STALLVIEW_TEST(JvmPanelsTest)
#include "jvm_panels_test.moc"
