#include "core/analysis/latency.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/ui/window_helpers.h"
#include "ui/settings.h"

#include <QComboBox>
#include <QLineEdit>
#include <QMenuBar>
#include <QPushButton>
#include <QRegularExpression>
#include <QSignalSpy>
#include <QThreadPool>

namespace stallview::ui {

/// What a new user first wants to know, found without a mouse.
class KeyboardTest : public QObject {
    Q_OBJECT

    /// Presses the keys, each once the panels have caught up.
    [[nodiscard]] static bool pressInTurn(MainWindow& window, const char* keys)
    {
        return std::ranges::all_of(QKeySequence::listFromString(keys), [&](const QKeySequence& key) {
            test::press(window, key[0].key(), key[0].keyboardModifiers());
            return QTest::qWaitFor([&] { return test::arePanelsUpToDate(window); }, 20'000);
        });
    }

    static QString textOf(const MainWindow& window, const QString& label)
    {
        const auto* found = test::findNamed<QLabel>(window, label);
        return found ? found->text() : QString();
    }

private slots:
    void init()
    {
        QThreadPool::globalInstance()->waitForDone();
        userSettings().clear();
    }

    void theSamplesWorstPauseAndItsCulprit()
    {
        MainWindow window;
        QVERIFY(test::settle(window));
        QVERIFY(pressInTurn(window, "Tab; Tab; Return"));
        QTRY_VERIFY_WITH_TIMEOUT(window.view().trace() && !window.isLoading(), 60'000);
        QVERIFY(pressInTurn(window, "Ctrl+2; Return"));
        const RaisedRows& raised = window.view().raisedRows();
        QCOMPARE(raised.title, "Pause Remark, 906 ms");
        QVERIFY(raised.finding.contains("noisy-neighbor (pid 264) held it"));
        QCOMPARE(window.view().markedRange(), raised.range);
        QVERIFY(QApplication::focusWidget()->findChild<QWidget*>("focusRing")->isVisible());
    }

    void aChosenPauseOutlastsAListAndEndsWithAJumpElsewhere()
    {
        MainWindow window({.paths = {test::recording("jvm-g1")}});
        QVERIFY(test::settle(window));
        ViewState& view = window.view();
        QTRY_VERIFY(std::ranges::any_of(window.findChildren<QWidget*>(), [](const QWidget* each) {
            return each->accessibleDescription().contains("Longest stop: 906 ms");
        }));
        QVERIFY(pressInTurn(window, "Ctrl+2; Return; Ctrl+9"));
        const TimeRange pause = view.raisedRows().range;
        test::findNamed<QComboBox>(window, "Stream")->showPopup();
        test::trigger(window, "clearSelection");
        QVERIFY(!QApplication::activePopupWidget());
        QCOMPARE(view.markedRange(), pause);

        view.setFilter("noisy");
        QCOMPARE(window.workspace().timeline().model().matchesAbove(), 4U);
        test::trigger(window, "selectMarked");
        QCOMPARE(view.selectedRange(), pause);
        view.jumpTo({TimeRange{pause.end + 1s, pause.end + 2s}});
        QVERIFY(view.raisedRows().threads.empty());
    }

    void backFromAWrongFolderReturnsToTheTrace()
    {
        MainWindow window({.paths = {test::recording("chain")}});
        QVERIFY(test::settle(window));
        const TimeRange range{window.view().origin() + 1s, window.view().origin() + 2s};
        window.view().zoomTo(range);
        window.open({test::sourcePath("docs")});
        QVERIFY(test::settle(window) && !window.view().trace());
        QTRY_VERIFY(qobject_cast<QPushButton*>(QApplication::focusWidget()));
        QVERIFY(pressInTurn(window, "Tab; Tab; Return"));
        QTRY_VERIFY_WITH_TIMEOUT(window.view().trace() && !window.isLoading(), 60'000);
        QCOMPARE(window.view().visibleRange(), range);
    }

    void whatAThreadWaitedFor()
    {
        MainWindow window({.paths = {test::recording("chain")}});
        QVERIFY(test::settle(window));
        QVERIFY(pressInTurn(window, "Ctrl+3; 2; 3; 0"));
        QCOMPARE(test::findNamed<QLineEdit>(window, "Thread of the path")->text(), "230");
        QVERIFY(pressInTurn(window, "Return"));
        QTRY_COMPARE(window.view().raisedRows().title, "Critical path of chain-client (230)");
    }

    void anOpenMenuKeepsTheArrowsAndATextBoxLeavesTheWindowsKeys()
    {
        MainWindow window({.paths = {test::recording("sched-only")}});
        QVERIFY(test::settle(window));
        QVERIFY(pressInTurn(window, "Alt+F"));
        QTRY_VERIFY(QApplication::activePopupWidget());
        QVERIFY(pressInTurn(window, "Right"));
        QCOMPARE(window.menuBar()->activeAction()->text(), "&View");
        QVERIFY(!window.view().selectedState());
        QApplication::activePopupWidget()->close();

        // Whether a box claims these depends on the desktop, so this one asks as on X11.
        struct EmacsBox : QLineEdit {
            using QLineEdit::QLineEdit;
            bool event(QEvent* event) override
            {
                if (event->type() != QEvent::ShortcutOverride)
                    return QLineEdit::event(event);
                event->accept();
                return true;
            }
        } box(&window);
        box.show();
        for (const auto& [key, name] : {std::pair(Qt::Key_E, "exportPicture"), {Qt::Key_K, "palette"}}) {
            QVERIFY(test::settle(window));
            box.setFocus();
            const QSignalSpy triggered(window.findChild<QAction*>(name), &QAction::triggered);
            test::answerDialog(window, [](QDialog& dialog) { dialog.reject(); });
            test::press(window, key, Qt::ControlModifier);
            QCOMPARE(triggered.count(), 1);
        }
    }

    void theSampleFitsASmallScreen()
    {
        MainWindow window({.paths = {test::recording("jvm-g1")}});

        QVERIFY(test::settle(window));
        // What a window manager's frame leaves.
        window.resize(1272, 680);
        window.workspace().timeline().wantThreadsInView();
        QTRY_VERIFY(std::ranges::any_of(window.workspace().timeline().bands().back().rows,
                                        [](const Row& row) { return isThread(row.thread); }));

        const auto cutIn = [&](const char* table) {
            return test::cutColumns(*test::findNamed<TableView>(window, table));
        };
        QVERIFY(pressInTurn(window, "Ctrl+2"));
        QCOMPARE(cutIn("Pauses").filter(QRegularExpression("Begin|GC|Cause|Culprit")), QStringList());
        QVERIFY(!cutIn("Collections").contains("Cause"));
        QVERIFY(pressInTurn(window, "Ctrl+8; Ctrl+Tab; Ctrl+Tab; Return; Ctrl+Tab; Ctrl+Tab"));
        QVERIFY(!cutIn("Compilations").contains("Event"));
    }

    void whoWaitedLongestForACpu()
    {
        MainWindow window({.paths = {test::recording("chain")}});
        QVERIFY(test::settle(window));
        const Trace& trace = *window.view().trace();
        const analysis::Latencies waits =
            analysis::latencies(trace, analysis::LatencyKind::CpuWait, window.view().analysedRange(), 1);
        QVERIFY(pressInTurn(window, "Ctrl+4; Ctrl+Tab; Down; Return"));
        QCOMPARE(window.view().markedRange(), waits.worst.front().range);

        // The column after the maximum is the total, and the first row that of all threads.
        QVERIFY(pressInTurn(window, ">; Down; Return"));
        QCOMPARE(valueOf(window.view().selectedThread()),
                 std::ranges::max(waits.bySubject, {}, &analysis::LatencyStatistics::total).subject);
        QVERIFY(pressInTurn(window, "R; Return"));
        QCOMPARE(valueOf(window.view().selectedThread()),
                 std::ranges::min(waits.bySubject, {}, &analysis::LatencyStatistics::total).subject);
    }

    void failedMethodsAndAFullCollection()
    {
        MainWindow window({.paths = {test::recording("jvm-g1")}});
        QVERIFY(test::settle(window));
        QVERIFY(pressInTurn(window, "Ctrl+8; Ctrl+Tab"));
        QCOMPARE(textOf(window, "Chosen row"), "OrderService.audit(long, int)\nstack not empty at OSR entry point");
        QVERIFY(pressInTurn(window, "Ctrl+9; Return"));
        QCOMPARE(textOf(window, "Moment"), "Before GC 25, G1Full, System.gc()");
        QVERIFY(pressInTurn(window, "Right"));
        QCOMPARE(textOf(window, "Moment"), "After GC 25, G1Full, System.gc()");
    }

    void tabReachesEveryControlOfEveryPanel()
    {
        MainWindow window({.paths = {test::recording("jvm-g1")}});
        QVERIFY(test::settle(window));
        for (const Panel* panel : window.workspace().panels()) {
            QVERIFY(pressInTurn(window, qPrintable(window.workspace().shortcutOf(*panel).toString())));
            QVERIFY2(panel->isAncestorOf(QApplication::focusWidget()), qPrintable(panel->title()));
            QSet<const QWidget*> reached;
            for (int presses = 0; presses < 60; ++presses) {
                test::press(window, Qt::Key_Tab);
                reached << QApplication::focusWidget();
            }
            for (const QWidget* control : panel->findChildren<QWidget*>()) {
                if (control->isVisible() && control->isEnabled() && (control->focusPolicy() & Qt::TabFocus) &&
                    !control->focusProxy())
                    QVERIFY2(reached.contains(control), qPrintable(panel->title() + ": " + control->accessibleName()));
            }
        }
    }
};

STALLVIEW_TEST(KeyboardTest)

} // namespace stallview::ui

#include "keyboard_test.moc"
