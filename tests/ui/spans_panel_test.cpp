#include "tests/support/kernel_script.h"
#include "tests/support/span_trace.h"
#include "tests/support/test_registry.h"
#include "tests/ui/panel_helpers.h"
#include "ui/panels/latency_panel.h"
#include "ui/panels/parts/scatter_chart.h"
#include "ui/panels/spans_panel.h"

#include <QCheckBox>
#include <QComboBox>

using namespace stallview;

class SpansPanelTest : public QObject {
    Q_OBJECT

    static constexpr Time origin = test::SpanTraceBuilder::origin;
    static constexpr TimeRange outlier{origin + 1s, origin + 1400ms};

    /// One thread has 20,000 quick requests, and the other one slow request and ten sleeps.
    static TracePtr shop()
    {
        test::SpanTraceBuilder builder;
        const NameId request = builder.name("request");
        const NameId kind = builder.name("kind");
        const std::array browse{Field::text(kind, builder.name("browse"))};
        SpanLaneBuilder& quick = builder.lane(builder.thread(2, "quick"));
        for (int i = 0; i < 20'000; ++i)
            quick.add({{origin + i * 100us, origin + i * 100us + 10us + i % 50 * 1us}, request}, browse);
        SpanLaneBuilder& slow = builder.lane(builder.thread(3, "slow"));
        for (int i = 0; i < 10; ++i)
            slow.add({{origin + i * 10ms, origin + i * 10ms + 5ms}, builder.name("nap"), Category::Sleep});
        slow.add({outlier, request}, std::array{Field::text(kind, builder.name("pay"))});
        return builder.finish(2s);
    }

    /// The first columns of each row.
    static QString rowsOf(const ui::Panel& panel, const QString& table, int columns)
    {
        const QAbstractItemModel& model = *test::findNamed<ui::TableView>(panel, table)->model();
        QStringList cells;
        for (int row = 0; row < model.rowCount(); ++row) {
            for (int column = 0; column < columns; ++column)
                cells << model.index(row, column).data().toString();
        }
        return cells.join(' ');
    }

private slots:
    void itFollowsTheSplitTheFilterAndTheSelection()
    {
        ui::ViewState view;
        view.setTrace(shop());
        ui::SpansPanel panel(view);
        panel.resize(1000, 220);
        QVERIFY(test::settle(panel));
        QCOMPARE(rowsOf(panel, "Span statistics", 2), "request 20,001 nap 10");

        test::findNamed<QComboBox>(panel, "Split by field")->setCurrentIndex(1);
        QVERIFY(test::settle(panel));
        QCOMPARE(rowsOf(panel, "Span statistics", 3), "request browse 20,000 request pay 1 nap – 10");
        QTest::keyClick(test::findNamed<ui::TableView>(panel, "Span statistics"), Qt::Key_Down);
        QVERIFY(test::settle(panel));
        QCOMPARE(rowsOf(panel, "Slowest spans", 3), "400 ms Unknown slow, kind=pay");

        view.setFilter("slow");
        view.setSelectedRange(TimeRange{origin + 82ms, origin + 1100ms});
        QVERIFY(test::settle(panel));
        QCOMPARE(rowsOf(panel, "Span statistics", 3), "request pay 1 nap – 2");
        view.setFilter("nobody");
        QVERIFY(test::settle(panel));
        QVERIFY(panel.findChild<QLabel*>("none")->isVisible());
    }

    void aSpanOfUnknownCauseNamesItsFunction()
    {
        test::SpanTraceBuilder builder;
        const ThreadId thread = builder.thread(2, "worker");
        builder.lane(thread).add({outlier, builder.name("request")});
        builder.lane(thread, LaneInfo::Content::Calls)
            .add({{outlier.begin + 1ms, outlier.end}, builder.name("charge")});
        ui::ViewState view;
        view.setTrace(builder.finish(2s));
        ui::SpansPanel panel(view);
        QVERIFY(test::settle(panel));
        QCOMPARE(rowsOf(panel, "Slowest spans", 2), "400 ms Unknown, in charge");
    }

    void aDotAndARowJumpToTheirSpan()
    {
        ui::ViewState view;
        view.setTrace(shop());
        ui::SpansPanel panel(view);
        panel.resize(1000, 220);
        QVERIFY(test::settle(panel));
        auto* chart = test::findNamed<ui::ScatterChart>(panel, "request");
        chart->replot();
        const QPointF dot(chart->xAxis->coordToPixel(1), chart->yAxis->coordToPixel(ui::decadeOf(outlier.length())));
        QTest::mouseClick(chart, Qt::LeftButton, {}, dot.toPoint());
        const ui::SelectedState slowRequest{ui::RowId::ofSpans(LaneId{1}, 0), outlier};
        QVERIFY(view.selectedState() == slowRequest);

        view.clearSelection();
        test::clickRow(*test::findNamed<ui::TableView>(panel, "Slowest spans"), 0);
        QVERIFY(view.selectedState() == slowRequest);
    }

    void latencyObeysTheFilterAndTheRealTimeSwitch()
    {
        ui::ViewState view;
        view.setTrace(
            test::scriptedTrace(1, {10, 11},
                                "10 0 wake 10@0; 15 0 run 10; 20 0 wake 11@0; 22 0 sched_switch prev_comm=t10 "
                                "prev_tid=10 prev_state=1 next_comm=t11 next_tid=11 next_prio=-51"));
        ui::LatencyPanel panel(view);
        panel.resize(1000, 220);
        QVERIFY(test::settle(panel));
        QCOMPARE(rowsOf(panel, "Latency statistics", 1), "all t10 t11");
        view.setFilter("t10");
        QVERIFY(test::settle(panel));
        QCOMPARE(rowsOf(panel, "Latency statistics", 1), "all t10");
        view.setFilter({});
        panel.findChild<QCheckBox*>("realTime")->click();
        QVERIFY(test::settle(panel));
        QCOMPARE(rowsOf(panel, "Latency statistics", 1), "all t11");
        QCOMPARE(rowsOf(panel, "Worst cases", 3), "2.00 ms t11 t10 (10) 100.0 %, nice 0");
    }
};

STALLVIEW_TEST(SpansPanelTest)
#include "spans_panel_test.moc"
