#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/ui/window_helpers.h"
#include "ui/panels/parts/figure_strip.h"
#include "ui/row_items.h"
#include "ui/timeline/overview.h"

#include "core/model/text.h"

#include <QLineEdit>
#include <QScrollBar>
#include <QToolTip>

namespace stallview::ui {

/// Drives the timeline in the real window, on a recording in which client 230 calls server 229.
class TimelineTest : public QObject {
    Q_OBJECT

    std::unique_ptr<MainWindow> m_window;

    ViewState& view() const { return m_window->view(); }
    const Trace& trace() const { return *view().trace(); }
    TimelineView& timeline() const { return m_window->workspace().timeline(); }
    QWidget* rows() const { return timeline().viewport(); }
    Time timeAt(int x) const { return timeline().scale().timeAt(x); }
    ThreadId threadOf(int tid) const { return trace().threadsWithTid(static_cast<Tid>(tid)).at(0); }
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) { test::press(*m_window, key, modifiers); }
    bool isWithinAPixel(Time time, int x) const { return std::abs(timeline().scale().xOf(time) - x) <= 1.5; }
    TimeRange selectedState() const
    {
        return view().selectedState().value_or(SelectedState()).range.value_or(TimeRange());
    }

    /// A wait of the server that the client ended.
    TimeRange serverWait() const
    {
        const Thread& server = trace().thread(threadOf(229));
        for (std::size_t i = 0; i < server.marks.size(); ++i) {
            const SchedMark& mark = server.marks[i];
            if (mark.kind == SchedMark::Kind::Wake && mark.waker == Waker::Thread &&
                mark.wakerThread() == threadOf(230))
                return server.states.at(mark.time - 1ns).value_or(Interval()).range;
        }
        return {};
    }

private slots:
    void initTestCase()
    {
        m_window = std::make_unique<MainWindow>(load::LoadRequest{.paths = {test::recording("chain")}});
        QVERIFY(test::settle(*m_window));
        QVERIFY(view().trace());
    }

    void init()
    {
        view().setTrace(TracePtr(view().trace()));
        timeline().setPointer(std::nullopt);
        QVERIFY(test::settle(*m_window));
        timeline().setFocus();
    }

    void cleanupTestCase() { m_window.reset(); }

    void zoomsAtThePointerDownToAContextSwitch()
    {
        const Time anchor = timeAt(700);
        test::turnWheel(rows(), {700, 100}, {0, 360}, Qt::ControlModifier);
        QVERIFY(view().visibleRange().length() < trace().extent.length() / 2);
        QVERIFY(isWithinAPixel(anchor, 700));
        for (int i = 0; i < 40; ++i)
            test::turnWheel(rows(), {700, 100}, {0, 360}, Qt::ControlModifier);
        QCOMPARE(view().visibleRange().length(), ViewState::shortestView);
        rows()->repaint();
        press(Qt::Key_Home);
        QCOMPARE(view().visibleRange(), trace().extent);
    }

    void zoomsWithAPinch()
    {
        const QPointF position(700, 100);
        const Time anchor = timeAt(700);
        QNativeGestureEvent pinch(Qt::ZoomNativeGesture, QPointingDevice::primaryPointingDevice(), 2, position,
                                  position, rows()->mapToGlobal(position), 1, {});
        QApplication::sendEvent(rows(), &pinch);
        QVERIFY(view().visibleRange().length() < trace().extent.length() / 2);
        QVERIFY(isWithinAPixel(anchor, 700));
    }

    void zoomsAndPansWithKeys()
    {
        for (const Qt::Key key : {Qt::Key_W, Qt::Key_Plus, Qt::Key_W, Qt::Key_W, Qt::Key_S, Qt::Key_Minus})
            press(key);
        const TimeRange range = view().visibleRange();
        QVERIFY(std::chrono::abs(range.length() - trace().extent.length() * 4 / 9) < 10ns);
        press(Qt::Key_D);
        QVERIFY(view().visibleRange().begin > range.begin);
        press(Qt::Key_A);
        QCOMPARE(view().visibleRange(), range);
    }

    void zoomsByRightDragAndGoesBack()
    {
        const TimeRange wanted{timeAt(500), timeAt(600)};
        test::drag(rows(), Qt::RightButton, {600, 100}, {500, 120});
        QCOMPARE(view().visibleRange(), wanted);
        press(Qt::Key_Left, Qt::AltModifier);
        QCOMPARE(view().visibleRange(), trace().extent);
        press(Qt::Key_Right, Qt::AltModifier);
        QCOMPARE(view().visibleRange(), wanted);
    }

    void pansWithMouseWheelScrollBarAndOverview()
    {
        view().zoomTo({timeAt(600), timeAt(700)});
        const Duration length = view().visibleRange().length();
        const Time grabbed = timeAt(800);
        test::drag(rows(), Qt::MiddleButton, {800, 100}, {500, 100});
        QVERIFY(isWithinAPixel(grabbed, 500));
        test::drag(rows(), Qt::LeftButton, {500, 100}, {650, 100}, Qt::ControlModifier);
        QVERIFY(isWithinAPixel(grabbed, 650));

        Time begin = view().visibleRange().begin;
        const auto movedOn = [&] {
            return std::exchange(begin, view().visibleRange().begin) < view().visibleRange().begin;
        };
        test::turnWheel(rows(), {700, 100}, {0, -120}, Qt::ShiftModifier);
        QVERIFY(movedOn());
        test::turnWheel(rows(), {700, 100}, {-120, 0});
        QVERIFY(movedOn());
        timeline().horizontalScrollBar()->triggerAction(QScrollBar::SliderPageStepAdd);
        QVERIFY(movedOn());
        auto* overview = m_window->findChild<Overview*>();
        const int middle = qRound(overview->scale().xOf(begin + length / 2));
        test::drag(overview, Qt::LeftButton, {middle, 20}, {middle + 50, 20});
        QVERIFY(std::abs(overview->scale().xOf(view().visibleRange().begin + length / 2) - middle - 50) <= 1);
        QCOMPARE(view().visibleRange().length(), length);
    }

    void scrollsRows()
    {
        test::turnWheel(rows(), {700, 100}, {0, -120});
        const int scrolled = timeline().verticalScrollBar()->value();
        QVERIFY(scrolled > 0);
        press(Qt::Key_Up);
        QVERIFY(timeline().verticalScrollBar()->value() < scrolled);
        QCOMPARE(view().visibleRange(), trace().extent);
    }

    void selectsAndMeasuresARange()
    {
        const TimeRange wanted{timeAt(400), timeAt(900)};
        test::drag(rows(), Qt::LeftButton, {400, 100}, {900, 150});
        QCOMPARE(view().selectedRange(), wanted);
        QVERIFY(m_window->findChild<QLabel*>("selectionLength")->text().endsWith(formatDuration(wanted.length())));
        press(Qt::Key_F);
        QVERIFY(view().visibleRange().contains(wanted.begin) &&
                view().visibleRange().length() < wanted.length() * 6 / 5);
        press(Qt::Key_Escape);
        QVERIFY(!view().selectedRange());
    }

    void inspectsAStateAndFollowsItsWaker()
    {
        const TimeRange wait = serverWait();
        const RowId server = RowId::of(threadOf(229));
        view().jumpTo({wait, server.thread()});
        view().clearSelection();
        const QPoint point(qRound(timeline().scale().xOf(wait.begin + wait.length() / 2)),
                           timeline().rowRect(server).center().y());
        QHelpEvent hover(QEvent::ToolTip, point, rows()->mapToGlobal(point));
        QApplication::sendEvent(rows(), &hover);
        QVERIFY(QToolTip::text().contains("Blocked") && QToolTip::text().contains(formatDuration(wait.length())));

        QTest::mouseClick(rows(), Qt::LeftButton, {}, point);
        QCOMPARE(selectedState(), wait);
        Panel& panel = test::panelTitled(*m_window, "Selection");
        m_window->workspace().bringForward(panel);
        QVERIFY(test::settle(panel));
        QCOMPARE(panel.findChild<FigureStrip*>()->text("woken_by"), trace().threadName(threadOf(230)));

        timeline().setFocus();
        press(Qt::Key_Right);
        QCOMPARE(selectedState().begin, wait.end);
        press(Qt::Key_Left);
        QCOMPARE(selectedState(), wait);
        press(Qt::Key_U);
        QCOMPARE(view().selectedThread(), threadOf(230));
        QVERIFY(rows()->rect().contains(timeline().rowRect(RowId::of(threadOf(230)))));
    }

    void worksFromTheKeyboardAlone()
    {
        press(Qt::Key_Right);
        const TimeRange first = selectedState();
        QCOMPARE(view().selectedState().value_or(SelectedState{RowId::of(Heading::Pinned)}).row, RowId::of(CpuId{0}));
        press(Qt::Key_Right, Qt::ShiftModifier);
        QCOMPARE(view().selectedRange(), (TimeRange{first.begin, selectedState().end}));
        press(Qt::Key_Down);
        press(Qt::Key_P);
        QCOMPARE(view().pinnedRows(), std::vector{RowId::of(CpuId{1})});
        const QRect pinned = timeline().rowRect(RowId::of(CpuId{1}));
        test::turnWheel(rows(), {700, 200}, {0, -600});
        QCOMPARE(timeline().rowRect(RowId::of(CpuId{1})), pinned);
    }

    void foldsAHeading()
    {
        const QPoint heading = timeline().rowRect(RowId::of(Heading::Cpus)).center();
        QTest::mouseClick(rows(), Qt::LeftButton, {}, heading);
        QVERIFY(!timeline().model().find(RowId::of(CpuId{0})));
        view().jumpTo({.cpu = CpuId{0}});
        QVERIFY(timeline().model().find(RowId::of(CpuId{0})));
    }

    void filtersThreads()
    {
        press(Qt::Key_Slash);
        QTest::keyClicks(QApplication::focusWidget(), "230");
        QCOMPARE(view().filter(), "230");
        QVERIFY(timeline().model().find(RowId::of(threadOf(230))));
        QVERIFY(!timeline().model().find(RowId::of(threadOf(241))));
        press(Qt::Key_W);
        QCOMPARE(view().visibleRange(), trace().extent);
        press(Qt::Key_Escape);
        QVERIFY(view().filter().isEmpty() && timeline().hasFocus());

        view().setFilter("230");
        view().jumpTo({.thread = threadOf(241)});
        QVERIFY(test::findNamed<QLineEdit>(*m_window, "Thread filter")->text().isEmpty());
        QVERIFY(rows()->rect().contains(timeline().rowRect(RowId::of(threadOf(241)))));
    }

    void goesToATime()
    {
        const Time time = view().origin() + 250ms;
        for (const QString& text :
             {QString("250ms"), QString("0.25"), QString::number(toNs(time)), formatTime(time, {}, TimeMode::Local)}) {
            view().setTimeCursor(std::nullopt);
            test::answerDialog(*this, [&](QDialog& dialog) {
                QTest::keyClicks(dialog.findChild<QLineEdit*>(), text);
                dialog.accept();
            });
            test::trigger(*m_window, "goToTime");
            QCOMPARE(view().timeCursor(), time);
        }
    }

    void changesColours()
    {
        const QImage byState = rows()->grab().toImage();
        press(Qt::Key_C);
        QVERIFY(rows()->grab().toImage() != byState);
        press(Qt::Key_C);
        QCOMPARE(rows()->grab().toImage(), byState);
        test::trigger(*m_window, "theme2");
        QCOMPARE(rows()->grab().toImage().pixelColor(2, 2), Theme::dark().base);
        test::trigger(*m_window, "theme1");
        QCOMPARE(rows()->grab().toImage().pixelColor(2, 2), Theme::light().base);
    }
};

STALLVIEW_TEST(TimelineTest)

} // namespace stallview::ui

#include "timeline_test.moc"
