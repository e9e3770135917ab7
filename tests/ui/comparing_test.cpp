#include "tests/support/stack_traces.h"
#include "tests/support/test_registry.h"
#include "tests/ui/gc_log_file.h"
#include "tests/ui/window_helpers.h"
#include "ui/panels/compare/change_chart.h"
#include "ui/panels/parts/chart.h"
#include "ui/panels/parts/sentence_list.h"
#include "ui/panels/stacks/flame_picture.h"
#include "ui/settings.h"
#include "ui/window/timeline_stack.h"

#include <QMessageBox>

namespace stallview::ui {

class ComparingTest : public QObject {
    Q_OBJECT

    /// Within a tenth above the length.
    static Duration about(Duration length, Duration uptime) { return length + length * (uptime / 1s * 7 % 10) / 100; }

    QTemporaryDir m_folder;
    QString m_old = test::writeGcLog(m_folder.filePath("old.log"), "2026-03-10T10:00:00Z", 1s, 200,
                                     [](Duration uptime) { return about(10ms, uptime); });
    QString m_new = test::writeGcLog(m_folder.filePath("new.log"), "2026-03-11T10:00:00Z", 1s, 100,
                                     [](Duration uptime) { return about(80ms, uptime); });

    [[nodiscard]] static bool showsComparison(MainWindow& window)
    {
        const Panel& panel = window.workspace().comparePanel();
        return QTest::qWaitFor([&] { return window.comparison().result() && panel.isVisible() && panel.isUpToDate(); },
                               20'000);
    }

    static QString titleOf(MainWindow& window, Side side) { return window.comparison().view(side).trace()->title; }

    /// Where each side's view begins, counted from that side's time.
    static bool areAligned(MainWindow& window, Time before, Time after)
    {
        const TimeRange upper = window.comparison().view(Side::Before).visibleRange();
        const TimeRange lower = window.comparison().view(Side::After).visibleRange();
        return upper.length() == lower.length() && upper.begin - before == lower.begin - after;
    }

private slots:
    void init()
    {
        QThreadPool::globalInstance()->waitForDone();
        userSettings().clear();
    }

    void theKeyboardComparesTwoRecordings()
    {
        MainWindow window({.paths = {m_new}});
        QVERIFY(test::settle(window));
        test::answerDialog(*this, [&](QDialog& dialog) {
            dialog.findChild<QLineEdit*>()->setText(m_old);
            QTest::keyClick(&dialog, Qt::Key_Return);
        });
        test::trigger(window, "compareWith");
        window.activateWindow();
        QVERIFY(showsComparison(window));
        QCOMPARE(window.windowTitle(), "old.log → new.log – Stallview");
        const TimelineStack& timelines = window.workspace().timelines();
        QVERIFY(timelines.otherTimeline().mapTo(&window, QPoint()).y() <
                timelines.ownTimeline().mapTo(&window, QPoint()).y());

        // The shorter recording makes room for the longer.
        const ViewState& before = window.comparison().view(Side::Before);
        const ViewState& after = window.comparison().view(Side::After);
        QCOMPARE(after.visibleRange().length(), before.trace()->extent.length());
        test::turnWheel(timelines.otherTimeline().viewport(), {700, 40}, {0, 360}, Qt::ControlModifier);
        QVERIFY(after.visibleRange().length() < 100s);
        QVERIFY(areAligned(window, before.origin(), after.origin()));

        QTRY_COMPARE(QApplication::focusWidget(), test::findNamed<SentenceList>(window, "Changes"));
        QCOMPARE(window.comparison().result()->changes.at(0).verdict, analysis::Verdict::Worse);
        for (const analysis::Change& change : window.comparison().result()->changes) {
            if (change.sides.after.worst)
                break;
            test::press(window, Qt::Key_Down);
        }
        test::press(window, Qt::Key_Period);
        QCOMPARE(before.markedRange().value().length(), 10'900us);
        QCOMPARE(after.markedRange().value().length(), 87'200us);
        QVERIFY(areAligned(window, before.markedRange()->begin, after.markedRange()->begin));
        QVERIFY(after.visibleRange().length() < 200ms && after.visibleRange().contains(after.markedRange()->end));

        test::trigger(window, "swapSides");
        QVERIFY(showsComparison(window));
        QCOMPARE(titleOf(window, Side::Before), "new.log");
        QCOMPARE(window.comparison().result()->changes.at(0).verdict, analysis::Verdict::Better);

        test::trigger(window, "endComparison");
        QVERIFY(!timelines.otherTimeline().isVisible() && !window.workspace().comparePanel().isVisible());
        test::trigger(window, "zoomAll");
        QCOMPARE(window.view().visibleRange(), window.view().trace()->extent);
    }

    void keysActOnTheFocusedSideAndAlignIt()
    {
        MainWindow window({.paths = {m_old}}, {m_new});
        QVERIFY(test::settle(window) && showsComparison(window));
        QCOMPARE(titleOf(window, Side::Before), "new.log");
        const ViewState& before = window.comparison().view(Side::Before);
        const ViewState& after = window.comparison().view(Side::After);
        for (const Qt::Key key : {Qt::Key_F6, Qt::Key_Right, Qt::Key_F6, Qt::Key_Right, Qt::Key_Right, Qt::Key_L})
            test::press(window, key);
        const Time upper = before.selectedState().value().range.value().begin;
        const Time lower = after.selectedState().value().range.value().begin;
        QVERIFY(upper - before.origin() > 1500ms && lower - after.origin() < 1s);
        QVERIFY(areAligned(window, upper, lower));

        test::trigger(window, "exchangeViews");
        QCOMPARE(titleOf(window, Side::Before), "new.log");
        QVERIFY(areAligned(window, upper, lower));
        window.reload();
        QVERIFY(test::settle(window));
        QCOMPARE(window.view().trace()->title, "new.log");
        QVERIFY(areAligned(window, upper, lower));
        window.closeTrace();
        QVERIFY(!window.comparison().isActive());
    }

    void comparesTwoRangesOfOneRecording()
    {
        MainWindow window({.paths = {m_old}});
        QVERIFY(test::settle(window));
        const Time start = window.view().origin();
        const TimeRange first{start + 10s, start + 60s};
        const TimeRange second{start + 120s, start + 190s};
        window.view().setSelectedRange(first);
        test::press(window, Qt::Key_B);
        QTRY_COMPARE(test::emptyHeadline(window.workspace().comparePanel()), "Now select the other range");
        window.view().setSelectedRange(second);
        test::press(window, Qt::Key_B, Qt::ShiftModifier);
        QVERIFY(showsComparison(window));
        QCOMPARE(window.comparison().sides().value().before.range, first);
        QCOMPARE(window.view().visibleRange(), second);
        QVERIFY(areAligned(window, first.begin, second.begin));
        QVERIFY(std::ranges::none_of(window.comparison().result()->changes, &analysis::Change::isChange));
    }

    void aRecordingThatCannotBeReadLeavesTheOpenOne()
    {
        MainWindow window({.paths = {m_old}});
        QVERIFY(test::settle(window));
        QString message;
        test::answerDialog<QMessageBox>(*this, [&](QMessageBox& box) {
            message = box.text();
            box.accept();
        });
        window.compareWith({m_folder.filePath("absent.log")});
        QTRY_VERIFY(message.contains("absent.log"));
        QVERIFY(window.canCompare() && !window.comparison().isActive());
    }

    void picturesNeedNoWindow()
    {
        ViewState noTrace;
        Chart chart(noTrace, {});
        plotChange(chart, {.distribution = {{1ms, 10ms, {30, 100}}, {10ms, 100ms, {10, 300}}}});
        QCOMPARE(chart.plottable(0)->interface1D()->dataMainValue(0), 0.75);
        QCOMPARE(chart.plottable(1)->interface1D()->dataMainValue(0), 0.25);

        const auto sampled = [](const QString& function) {
            const TimeRange second{Time(1s), Time(2s)};
            test::StackTraceBuilder builder(Trace{.extent = second, .threads = {Thread()}});
            builder.sample(SampleSet::Kind::Cpu, SampleSet::Unit::Samples,
                           {.time = second.begin, .thread = ThreadId{}, .stack = builder.stack({"main", function})});
            return analysis::ComparedSide{builder.finish(), second};
        };
        const FlameGraph graph(analysis::stackDifference({sampled("gone"), sampled("added")}, {}));
        const FlameSearch none;
        const FlamePicture picture{graph, none, Theme::light(), FlameZoom::of(graph.node(0)), 600};
        QImage image(picture.size(), QImage::Format_RGB32);
        picture.paint(image);
        const auto redness = [&](const QString& function) {
            const FlameScene scene{graph, none, picture.colors, picture.zoom, picture.area()};
            const QRectF bar = scene.barOf(graph.search(function).outermost.at(0));
            const QColor color = image.pixelColor(int(bar.center().x()), int(bar.top()) + 1);
            return color.red() - color.blue();
        };
        QVERIFY(redness("added") > 40 && redness("gone") < -40 && std::abs(redness("main")) < 10);
    }
};

STALLVIEW_TEST(ComparingTest)

} // namespace stallview::ui

#include "comparing_test.moc"
