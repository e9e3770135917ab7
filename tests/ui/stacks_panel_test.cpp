#include "tests/support/stack_traces.h"
#include "tests/support/synthetic_trace.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/ui/svg_texts.h"
#include "tests/ui/window_helpers.h"
#include "ui/panels/stacks/flame_view.h"
#include "ui/panels/stacks/stacks_panel.h"
#include "ui/row_items.h"
#include "ui/timeline/highlight_pixels.h"

#include <QDockWidget>

#include <random>

namespace stallview::ui {
namespace {

const QString hostileFrame = "</text><script>x</script>\x1b;";

/// Ten CPU samples, 1 µs apart: six in main;parse;read, three in main;draw;read and one, on thread 1, in a hostile
/// frame.
TracePtr tenSamples()
{
    test::StackTraceBuilder builder(test::syntheticTrace({}));
    for (int i = 0; i < 10; ++i) {
        const QStringList frames = i < 6   ? QStringList{"main", "parse", "read"}
                                   : i < 9 ? QStringList{"main", "draw", "read"}
                                           : QStringList{hostileFrame};
        builder.sample(SampleSet::Kind::Cpu, SampleSet::Unit::Samples,
                       {builder.at(i * 1us), 1, static_cast<ThreadId>(i / 9), builder.stack(frames)});
    }
    return builder.finish();
}

/// The panel in a window of its own, with the keyboard.
struct ShownStacks {
    ViewState view;
    StacksPanel panel{view};
    FlameView* flames = nullptr;

    [[nodiscard]] bool open(TracePtr trace = tenSamples())
    {
        view.setTrace(std::move(trace));
        panel.resize(1200, 300);
        if (!test::settle(panel))
            return false;
        panel.activateWindow();
        panel.takeFocus();
        flames = test::findNamed<FlameView>(panel, "Flame graph");
        return QTest::qWaitForWindowActive(&panel);
    }
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) const
    {
        QTest::keyClick(panel.windowHandle(), key, modifiers);
    }
    QString summary() const { return test::findNamed<QLabel>(panel, "Summary of the stacks")->text(); }
    QString current() const { return flames->current() ? flames->graph()->nameOf(*flames->current()) : QString(); }
};

} // namespace

class StacksPanelTest : public QObject {
    Q_OBJECT

private slots:
    void followsTheRangeAndTheFilter()
    {
        ShownStacks shown;
        QVERIFY(shown.open());
        QCOMPARE(shown.summary(), "10 samples  ·  whole trace");
        shown.view.setSelectedRange(TimeRange{shown.view.origin() + 5us, shown.view.origin() + 20us});
        QTRY_COMPARE(shown.flames->graph()->tree->total(), 5);
        shown.view.setFilter("worker-0");
        QTRY_COMPARE(shown.flames->graph()->tree->total(), 4);
    }

    void aClickMarksWhenTheFrameRan()
    {
        ShownStacks shown;
        QVERIFY(shown.open());
        const FlameScene scene = shown.flames->scene();
        const QPointF draw(scene.xOf(7.5), scene.area.top() + 2.5 * FlameScene::rowHeight());
        QTest::mouseClick(shown.flames->viewport(), Qt::LeftButton, {}, draw.toPoint());
        QTRY_COMPARE(shown.view.highlights().label(), "draw");
        QCOMPARE(shown.view.highlights().on(ThreadId{0}).size(), 3U);
        QVERIFY(shown.view.highlights().all().front().begin == shown.view.origin() + 6us);

        test::clickRow(*test::findNamed<TableView>(shown.panel, "Functions"), 0);
        QTRY_COMPARE(shown.view.highlights().label(), "read");
        QCOMPARE(shown.view.highlights().all().size(), 9U);
        shown.view.clearSelection();
        QVERIFY(shown.view.highlights().isEmpty());
    }

    void zoomsSearchesAndShowsCallersFromTheKeyboard()
    {
        ShownStacks shown;
        QVERIFY(shown.open());
        for (const Qt::Key key : {Qt::Key_Down, Qt::Key_Down, Qt::Key_Down, Qt::Key_Right, Qt::Key_Return})
            shown.press(key);
        QCOMPARE(shown.current(), "draw");
        QVERIFY(shown.flames->scene().zoom == (FlameZoom{6, 3}));
        shown.press(Qt::Key_Backspace);
        QVERIFY(shown.flames->scene().zoom == (FlameZoom{0, 9}));

        shown.press(Qt::Key_F, Qt::ControlModifier | Qt::ShiftModifier);
        QTest::keyClicks(QApplication::focusWidget(), "REA");
        QVERIFY2(shown.summary().startsWith("90.0 % match"), qPrintable(shown.summary()));
        shown.press(Qt::Key_Return);
        QCOMPARE(shown.current(), "read");
        shown.press(Qt::Key_Less);
        QTRY_VERIFY(shown.summary().contains("callers of read"));
        for (const Qt::Key key : {Qt::Key_Down, Qt::Key_Down})
            shown.press(key);
        QTRY_COMPARE(shown.view.highlights().label(), "parse");
        QCOMPARE(shown.view.highlights().all().size(), 6U);
        shown.press(Qt::Key_Up);
        shown.press(Qt::Key_Less);
        QTRY_COMPARE(shown.flames->graph()->nameOf(analysis::CallTree::root), "All");
    }

    void savesHostileNamesAsText()
    {
        ShownStacks shown;
        QVERIFY(shown.open());
        shown.view.setFilter("1001");
        QVERIFY(test::settle(shown.panel));
        const QTemporaryDir folder;
        QVERIFY(!shown.panel.save(folder.filePath("a.svg")));
        const QStringList texts = test::svgTexts(test::readFile(folder.filePath("a.svg")));
        QVERIFY(texts.contains("</text><script>x</script>\\x1b;"));
        QVERIFY(!shown.panel.save(folder.filePath("a.folded")));
        QCOMPARE(test::readFile(folder.filePath("a.folded")), "</text><script>x</script>\\x1b\\x3b 1\n");
        QVERIFY(shown.panel.save(folder.filePath("no/folder.png")));
    }

    void showsTheStackOfABlockedState()
    {
        Trace trace = test::syntheticTrace({});
        const RowId row = RowId::of(ThreadId{0});
        std::optional<TimeRange> state = itemAfter(trace, row, trace.extent.begin);
        while (state && trace.threads[0].states.totals(*state)[State::Blocked] == 0ns)
            state = itemAfter(trace, row, state->end);
        QVERIFY(state);
        const TimeRange blocked = state.value_or(TimeRange());
        test::StackTraceBuilder builder(std::move(trace));
        builder.sample(SampleSet::Kind::OffCpu, SampleSet::Unit::Nanoseconds,
                       {blocked.begin, blocked.length().count(), ThreadId{0}, builder.stack({"main", "nap"})});
        ShownStacks shown;
        QVERIFY(shown.open(builder.finish()));
        const TableView& table = *test::findNamed<TableView>(shown.panel, "Selected stack");
        QVERIFY(!table.isVisible());
        shown.view.selectStateAt(row, blocked.begin);
        QVERIFY(table.isVisible());
        QCOMPARE(table.model()->rowCount(), 2);
        QCOMPARE(table.model()->index(0, 0).data().toString(), "nap");
        shown.view.selectStateAt(row, blocked.end);
        QVERIFY(!table.isVisible());
    }

    void everyHighlightIsSeenAndNothingFarFromOne()
    {
        std::mt19937 random(5);
        std::vector<analysis::Highlight> marks;
        for (int i = 0; i < 20'000; ++i) {
            const Time begin = Time(random() % 40 * 25ms) + Duration(random() % 3'000'000);
            marks.push_back({{begin, begin + Duration(random() % 100)}});
        }
        const TimeScale scale({Time(), Time(1s)}, Time(), 0, 1000, 1);
        const std::vector<PixelStretch> stretches = highlightStretches(analysis::Highlights({}, marks).all(), scale);
        QCOMPARE(stretches.size(), 40U);
        for (const analysis::Highlight& mark : marks) {
            const PixelStretch stretch =
                stretches[static_cast<std::size_t>(mark.range.begin.time_since_epoch() / 25ms)];
            QVERIFY(stretch.left - 1 <= scale.xOf(mark.range.begin) && scale.xOf(mark.range.end) <= stretch.right + 1);
            QVERIFY(stretch.width() <= 6);
        }
    }

    void aPanelWithNothingToShowHasNoTabUntilItIsAskedFor()
    {
        MainWindow window({.paths = {test::recording("sched-only")}});
        QVERIFY(test::settle(window));
        const auto hasTab = [&](const char* title) { return !window.findChild<QDockWidget*>(title)->isHidden(); };
        QVERIFY(hasTab("Latency") && !hasTab("Pauses") && !hasTab("Stacks"));
        test::press(window, Qt::Key_T, Qt::ControlModifier);
        QVERIFY(hasTab("Stacks"));
        QTRY_VERIFY(test::findNamed<QWidget>(window, "Stacks that were not recorded")->isVisible());
    }
};

STALLVIEW_TEST(StacksPanelTest)

} // namespace stallview::ui

#include "stacks_panel_test.moc"
