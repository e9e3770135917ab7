#include "tests/support/synthetic_trace.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/ui/panel_helpers.h"
#include "ui/panels/health_panel.h"
#include "ui/panels/parts/chart.h"
#include "ui/panels/parts/figure_strip.h"
#include "ui/panels/selection_panel.h"
#include "ui/save_file.h"

#include "core/model/text.h"

#include <QBuffer>
#include <QClipboard>
#include <QSemaphore>
#include <QTabBar>
#include <QTemporaryDir>

namespace stallview::ui {
namespace {

/// Its analysis waits for leave to finish.
class GatedPanel : public Panel {
public:
    explicit GatedPanel(ViewState& view) : Panel(view, "Gated", Qt::BottomDockWidgetArea) {}

    std::shared_ptr<QSemaphore> gate = std::make_shared<QSemaphore>();
    std::vector<TimeRange> shown;
    int refreshes = 0;

protected:
    QWidget* createContent() override { return new QWidget; }
    void refresh() override
    {
        ++refreshes;
        const auto work = [gate = gate](const Trace&, TimeRange range, const std::stop_token&) {
            gate->acquire();
            return range;
        };
        analyse(work, [this](TimeRange range) { shown.push_back(range); });
    }
};

} // namespace

class PanelTest : public QObject {
    Q_OBJECT

    TracePtr m_trace = std::make_shared<const Trace>(test::syntheticTrace({}));

private slots:
    void worksOnlyWhileVisibleAndTheNewestRequestWins()
    {
        ViewState view;
        GatedPanel panel(view);
        // Its twin is told second, so by the time that it has refreshed the hidden one has had its turn.
        GatedPanel twin(view);
        twin.gate->release(2);
        view.setTrace(m_trace);
        QVERIFY(test::settle(twin));
        twin.hide();
        QCOMPARE(panel.refreshes, 0);
        panel.show();
        QTRY_COMPARE(panel.refreshes, 1);
        const TimeRange range{view.origin(), view.origin() + 1ms};
        view.setSelectedRange(range);
        QTRY_COMPARE(panel.refreshes, 2);
        panel.gate->release(2);
        QVERIFY(test::settle(panel));
        QCOMPARE(panel.shown, std::vector{range});
    }

    void aTableSortsCopiesSavesAndJumps()
    {
        ViewState view;
        view.setTrace(m_trace);
        const TimeRange range{view.origin() + 2ms, view.origin() + 3ms};
        const report::Table rows{{{"name", "Name"}, {"length_ns", "Length"}, {"hidden", ""}},
                                 {{{QString("=cmd()"), 9ms, true}},
                                  {{QString("b"), 10ms, false}, {range, ThreadId{3}}},
                                  {{QString("c"), report::Cell(), true}}}};
        TableView table(view, "Rows");
        table.setTable(rows);
        table.show();
        table.sortByColumn(1, Qt::DescendingOrder);
        table.setTable(rows);
        test::clickRow(table, 0);
        QVERIFY(view.visibleRange().contains(range.begin) && view.visibleRange().length() < 2ms);
        QCOMPARE(view.selectedThread(), ThreadId{3});

        table.selectAll();
        table.copySelection();
        QCOMPARE(QGuiApplication::clipboard()->text(), "Name\tLength\nb\t10.0 ms\n'=cmd()\t9.00 ms\nc\t–\n");
        QBuffer csv;
        csv.open(QIODevice::WriteOnly);
        table.writeCsv(csv);
        QVERIFY(QByteArray(csv.data()).replace("\r", "").startsWith("name,length_ns,hidden\nb,10000000,"));
    }

    void textIsCutShortOnlyWhereThatSavesScrolling()
    {
        ViewState view;
        TableView table(view, "Rows");
        table.resize(400, 200);
        table.show();
        report::Table rows{{{"name", "Name"}, {"first_ns", "First"}}, {{{QString(200, 'x'), 9ms}}}};
        table.setTable(rows);
        QCOMPARE(table.columnWidth(0) + table.columnWidth(1), table.viewport()->width());

        rows.columns.resize(20, {"more_ns", "More"});
        rows.rows[0].cells.resize(20, 9ms);
        table.setTable(rows);
        QVERIFY(table.columnWidth(0) >= std::min(table.viewport()->width() / 2, 16 * table.fontMetrics().height()));
    }

    void digitsAndOtherTextGiveWayToTheCause()
    {
        ViewState view;
        view.setTrace(m_trace);
        TableView table(view, "Rows");
        const Time time = view.origin() + 1'234'567ns;
        table.setTable({{{"begin_ns", "Begin"}, {"cause", "Cause"}, {"name", "Name (whole trace)"}},
                        {{{time, QString("G1 Humongous Allocation"), QString(40, 'x')}}}});
        table.resize(900, 200);
        table.show();
        const QModelIndex begin = table.model()->index(0, 0);
        QCOMPARE(begin.data(), "0.001234567 s");
        table.resize(table.fontMetrics().horizontalAdvance("0.001 sG1 Humongous AllocationName (whole trace)↓") +
                         3 * 16 + 6,
                     200);
        QCOMPARE(begin.data(), "0.001 s");
        QCOMPARE(test::cutColumns(table), QStringList("Name (whole trace)"));
        table.resize(250, 200);
        QVERIFY(table.columnWidth(2) > table.fontMetrics().horizontalAdvance("Name (whole trace)") + 14);
        table.selectAll();
        table.copySelection();
        QVERIFY(QGuiApplication::clipboard()->text().contains("0.001234567 s"));
    }

    void theEdgeOfATableNeverCutsANumber()
    {
        ViewState view;
        TableView table(view, "Rows");
        report::Table rows{{{"name", "Name"}}, {{{QString(200, 'x')}}}};
        rows.columns.resize(9, {"more_ns", "More"});
        rows.rows[0].cells.resize(9, 50'700us);
        table.setTable(rows);
        table.show();
        for (int width = 200; width < 900; width += 7) {
            table.resize(width, 200);
            // The scroll bar comes and goes in the event loop.
            QCoreApplication::processEvents();
            const int edge = table.viewport()->width();
            const int last = table.columnAt(edge - 1);
            QCOMPARE(table.columnViewportPosition(last) + table.columnWidth(last), edge);
        }
    }

    void aCopiedNameNeverRunsAsAFormula()
    {
        ViewState view;
        TableView table(view, "Rows");
        table.setTable({{{"name", "Name"}}, {{{QString("-2+cmd|'x'!A0")}}, {{QString("+1+1")}}, {{QString("@")}}}});
        table.selectAll();
        table.copySelection();
        QCOMPARE(QGuiApplication::clipboard()->text(), "Name\n'-2+cmd|'x'!A0\n'+1+1\n'@\n");
    }

    void aChartKeepsItsTitleAndLabelsWithinItsWidth()
    {
        ViewState view;
        Chart chart(view, QString(200, 'W'));
        QMap<double, QString> labels;
        for (int i = 0; i <= 10; ++i)
            labels[i] = "100 ms";
        chart.setLabelsBelow(labels);
        chart.xAxis->setRange(0, 10);
        chart.show();
        const int labelWidth = QFontMetrics(chart.xAxis->tickLabelFont()).horizontalAdvance("100 ms");
        for (int width = 160; width <= 1000; width += 20) {
            chart.resize(width, 150);
            QCoreApplication::processEvents();
            chart.replot();
            QVERIFY(chart.rect().contains(chart.axisRect()->rect()));
            const QVector<double> ticks = chart.xAxis->tickVector();
            QVERIFY(ticks.size() >= 2);
            QVERIFY(chart.xAxis->coordToPixel(ticks[1]) - chart.xAxis->coordToPixel(ticks[0]) > labelWidth);
        }
        QCOMPARE(chart.xAxis->tickVector(), labels.keys());
    }

    void aChartJumpsAndExports()
    {
        ViewState view;
        view.setTrace(m_trace);
        Chart chart(view, "Points");
        const Time time = view.origin() + m_trace->extent.length() / 2;
        QCPGraph* graph = chart.addGraph();
        graph->addData(chart.coordinate(time), 1);
        chart.describePoints(graph, [&](int) { return ChartPoint{"point", {TimeRange{time, time + 1us}}}; });
        chart.setTimeAxis(m_trace->extent);
        chart.show();
        chart.replot();
        QTest::mouseClick(&chart, Qt::LeftButton, {}, graph->coordsToPixels(chart.coordinate(time), 1).toPoint());
        QCOMPARE(view.markedRange(), (TimeRange{time, time + 1us}));

        const QTemporaryDir folder;
        QVERIFY(!savePicture(folder.filePath("chart.svg"), chart.size(), 1,
                             [&](QPaintDevice& out) { chart.paintTo(out); }));
        const QByteArray svg = test::readFile(folder.filePath("chart.svg"));
        QVERIFY(svg.contains(">Points<") && !svg.contains("<image"));
    }

    void theSelectionPanelDescribesARangeAndAState()
    {
        ViewState view;
        SelectionPanel panel(view);
        view.setTrace(m_trace);
        const TimeRange range{view.origin() + 1ms, view.origin() + 21ms};
        view.setSelectedRange(range);
        QVERIFY(test::settle(panel));
        const auto* figures = panel.findChild<FigureStrip*>();
        QCOMPARE(figures->text("length"), "20.0 ms");
        const Duration busy =
            m_trace->cpus[0].states.totals(range).onCpu() + m_trace->cpus[1].states.totals(range).onCpu();
        QCOMPARE(figures->text("cpu_use"), formatShare(toSeconds(busy) / 0.04));
        QCOMPARE(panel.findChild<TableView*>()->table().rows.size(), 12U);
        test::findNamed<QTabBar>(panel, "Totals of")->setCurrentIndex(1);
        QVERIFY(test::settle(panel));
        QCOMPARE(panel.findChild<TableView*>()->table().rows.size(), 2U);

        // Thread 2 has the second turn on CPU 0, after thread 0.
        const Column<SchedMark>& marks = m_trace->threads[2].marks;
        view.selectStateAt(RowId::of(ThreadId{2}), marks[0].time);
        QCOMPARE(figures->text("state"), "Wait CPU");
        QCOMPARE(figures->text("begin"), view.timeText(marks[0].time));
        QCOMPARE(figures->text("length"), formatDuration(marks[1].time - marks[0].time));
        QCOMPARE(figures->text("cpu"), "0");
        QCOMPARE(figures->text("woken_by"), "worker-0 (1000)");
    }

    void theHealthPanelSaysWhatJvmFilesAloneHold()
    {
        ViewState view;
        HealthPanel panel(view);
        Trace alone;
        alone.extent = m_trace->extent;
        alone.jvms = {std::make_shared<const Jvm>(test::syntheticJvm(*m_trace, 3, 0))};
        view.setTrace(std::make_shared<const Trace>(alone));
        QVERIFY(test::settle(panel));
        QCOMPARE(test::emptyHeadline(panel), "JVM files alone, with no kernel trace");
        QVERIFY(std::ranges::any_of(panel.findChildren<QLabel*>(),
                                    [](const QLabel* label) { return label->text().contains("3 GC pauses"); }));
    }

    void theHealthPanelListsWarningsFirst()
    {
        ViewState view;
        HealthPanel panel(view);
        view.setTrace(m_trace);
        QVERIFY(test::settle(panel));
        QCOMPARE(test::emptyHeadline(panel), "The recording is healthy");

        Trace damaged = *m_trace;
        const TimeRange hole{view.origin() + 1ms, view.origin() + 2ms};
        damaged.diagnostics = {{Diagnostic::Kind::NotRecorded, "No IRQs."},
                               {Diagnostic::Kind::Lost, "Lost 5.", "lttng more", hole}};
        view.setTrace(std::make_shared<const Trace>(damaged));
        QVERIFY(test::settle(panel));
        QCOMPARE(test::emptyHeadline(panel), "");
        test::clickRow(*panel.findChild<TableView*>(), 0);
        QCOMPARE(view.markedRange(), hole);
    }
};

STALLVIEW_TEST(PanelTest)

} // namespace stallview::ui

#include "panel_test.moc"
