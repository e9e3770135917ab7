#include "core/model/jvm.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/ui/window_helpers.h"
#include "ui/settings.h"

#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDockWidget>
#include <QInputDialog>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QSpinBox>
#include <QTabBar>
#include <QTemporaryDir>
#include <QThreadPool>
#include <QToolButton>
#include <QTreeWidget>

namespace stallview::ui {

class WindowTest : public QObject {
    Q_OBJECT

    static QString titleOf(MainWindow& window)
    {
        return window.view().trace() ? window.view().trace()->title : QString();
    }

    static void clickFirstPath(MainWindow& window, const QString& listName)
    {
        auto* list = test::findNamed<QTreeWidget>(window, listName);
        QVERIFY(list);
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualItemRect(list->topLevelItem(0)).center());
    }

private slots:
    void init()
    {
        QThreadPool::globalInstance()->waitForDone();
        userSettings().clear();
    }

    void theFirstWindowFitsTheScreenWithItsFrame()
    {
        const MainWindow window;
        constexpr QMargins usualFrame(2, 30, 2, 5);
        const QSize framed = window.size().grownBy(usualFrame);
        QCOMPARE(framed.boundedTo(window.screen()->availableSize()), framed);
    }

    void opensFromTheDialogAndThenFromTheRecentList()
    {
        MainWindow window;
        QVERIFY(test::settle(window));
        QVERIFY(test::findNamed<QWidget>(window, "Welcome")->isVisible());
        test::chooseFile(*this, test::recording("chain"));
        test::press(window, Qt::Key_O, Qt::ControlModifier);
        QVERIFY(test::settle(window));
        QCOMPARE(titleOf(window), "chain");
        QVERIFY(window.workspace().timeline().isVisible());
        QVERIFY(!window.workspace().isGroupShown(Qt::RightDockWidgetArea));

        QTRY_COMPARE(recentTraces().size(), 1);
        test::press(window, Qt::Key_W, Qt::ControlModifier);
        QVERIFY(!window.view().trace());
        QVERIFY(test::settle(window));
        clickFirstPath(window, "Recent traces");
        QTRY_COMPARE(titleOf(window), "chain");
    }

    void opensWhatIsDropped()
    {
        MainWindow window;
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(test::recording("lossy"))});
        QVERIFY(test::settle(window));
        QDragEnterEvent enter({300, 300}, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&window, &enter);
        QVERIFY(enter.isAccepted());
        QDropEvent drop({300, 300}, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&window, &drop);
        QCOMPARE(drop.dropAction(), Qt::CopyAction);
        QVERIFY(test::settle(window));
        QCOMPARE(titleOf(window), "lossy");

        QTest::mouseClick(test::findNamed<QToolButton>(window, "Warnings"), Qt::LeftButton);
        QTRY_VERIFY(window.workspace().healthPanel().isVisible());
        QVERIFY(!window.workspace().panels().front()->isVisible());
    }

    void saysWhyAFolderCannotBeOpened()
    {
        const QTemporaryDir empty;
        for (const QString& path : {empty.path(), empty.filePath("missing")}) {
            MainWindow window({.paths = {path}});
            QVERIFY(test::settle(window));
            const Result<TracePtr> expected = load::loadTrace({.paths = {path}});
            QCOMPARE(window.findChild<QLabel*>("errorMessage")->text(), expected.error().message);
            QVERIFY(recentTraces().isEmpty());
        }
    }

    void letsTheUserChooseAmongRecordings()
    {
        const QTemporaryDir folder;
        for (const QString name : {"chain", "sched-only"})
            test::copyFolder(test::recording(name), folder.filePath(name));
        MainWindow window({.paths = {folder.path()}});
        QVERIFY(test::settle(window));
        clickFirstPath(window, "Recordings");
        QTRY_COMPARE(titleOf(window), "chain");
    }

    void cancels()
    {
        const load::LoadRequest request{.paths = {test::recording("rotated")}, .useCache = false};
        MainWindow window(request);
        test::findNamed<QToolButton>(window, "Cancel loading")->click();
        QVERIFY(!window.isLoading());
        // A load that went on would end before one that begins later.
        MainWindow later(request);
        QVERIFY(test::settle(later));
        QVERIFY(later.view().trace());
        QVERIFY(!window.view().trace());
        QVERIFY(test::findNamed<QWidget>(window, "Welcome"));
    }

    void reloadKeepsTheView()
    {
        MainWindow window({.paths = {test::recording("chain")}});
        QVERIFY(test::settle(window));
        ViewState& view = window.view();
        const TracePtr before = view.trace();
        const TimeRange range{view.origin() + 100ms, view.origin() + 130ms};
        view.zoomTo(range);
        view.togglePinned(RowId::of(ThreadId{3}));
        test::press(window, Qt::Key_F5);
        QVERIFY(test::settle(window));
        QVERIFY(view.trace() != before);
        QCOMPARE(view.visibleRange(), range);
        QVERIFY(view.isPinned(RowId::of(ThreadId{3})));
    }

    void exportsAndCopiesAPicture()
    {
        const QTemporaryDir folder;
        MainWindow window({.paths = {test::recording("chain")}});
        QVERIFY(test::settle(window));
        test::press(window, Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        const QImage copied = QGuiApplication::clipboard()->image();
        QVERIFY(copied.width() >= 2 * window.workspace().timeline().width());

        test::answerDialog(*this, [&](QDialog& dialog) {
            test::findNamed<QComboBox>(dialog, "Rows")->setCurrentIndex(1);
            test::findNamed<QSpinBox>(dialog, "Width")->setValue(900);
            test::chooseFile(*this, folder.filePath("picture"));
            dialog.accept();
        });
        test::press(window, Qt::Key_E, Qt::ControlModifier);
        const QImage saved(folder.filePath("picture.png"));
        QCOMPARE(saved.width(), 1800);
        QVERIFY(saved.height() > copied.height());
    }

    void keepsBookmarks()
    {
        const load::LoadRequest request{.paths = {test::recording("sched-only")}};
        MainWindow first(request);
        QVERIFY(test::settle(first));
        const load::Bookmark bookmark{{first.view().origin() + 1ms, first.view().origin() + 3ms}, "slow & odd"};
        first.view().setSelectedRange(bookmark.range);
        test::answerDialog<QInputDialog>(*this, [&](QInputDialog& dialog) {
            dialog.setTextValue(bookmark.note);
            dialog.accept();
        });
        test::press(first, Qt::Key_M);

        MainWindow second(request);
        QVERIFY(test::settle(second));
        QCOMPARE(second.view().bookmarks(), load::Bookmarks{bookmark});
        QMenu* menu = second.menuBar()->actions().at(3)->menu();
        emit menu->aboutToShow();
        QVERIFY(menu->actions().last()->text().startsWith("slow && odd"));
        menu->actions().last()->trigger();
        QCOMPARE(second.view().markedRange(), bookmark.range);
        menu->findChild<QMenu*>()->actions().last()->trigger();
        QVERIFY(second.view().bookmarks().empty());
    }

    void thePaletteFindsActionsPanelsThreadsAndFindings()
    {
        MainWindow window;
        test::trigger(window, "redis-aof");
        QVERIFY(test::settle(window));
        const auto choose = [&](const QString& typed) {
            test::answerDialog(*this, [typed](QDialog& dialog) {
                auto* text = dialog.findChild<QLineEdit*>();
                QTest::keyClicks(text, typed);
                if (QTest::qWaitFor([&] { return dialog.findChild<QTreeWidget*>()->topLevelItemCount() > 0; }))
                    QTest::keyClick(text, Qt::Key_Return);
                else
                    dialog.reject();
            });
            test::trigger(window, "palette");
        };
        const ViewState& view = window.view();
        choose("cpus colour");
        QTRY_VERIFY(view.colorsCpusByThread());
        choose("trace health");
        QTRY_VERIFY(window.workspace().healthPanel().isVisible());
        choose("run queues");
        Panel& latency = test::panelTitled(window, "Latency");
        QTRY_VERIFY(latency.isVisible());
        QCOMPARE(latency.viewTabs()->tabText(latency.viewTabs()->currentIndex()), "Run queues");
        window.view().setFilter("cartd");
        choose("tar 289");
        QTRY_VERIFY(isThread(view.selectedThread()));
        QCOMPARE(view.trace()->thread(view.selectedThread()).name, "tar");
        QVERIFY(window.workspace().timeline().model().find(RowId::of(view.selectedThread())));
        choose("fdatasync");
        QTRY_VERIFY(view.raisedRows().finding.startsWith("redis-server stalled twice"));
    }

    void theSampleHasAJvmWhoseClockCanBeSet()
    {
        MainWindow window;
        test::trigger(window, "jvm-g1");
        QVERIFY(test::settle(window));
        QCOMPARE(titleOf(window), "jvm-g1");
        const LaneGroup& jvm = window.view().trace()->laneGroups.back();
        QVERIFY(jvm.key.startsWith("jvm/"));
        QVERIFY(window.workspace().timeline().model().find(RowId::ofSpans(jvm.lanes.front())));
        QVERIFY(window.workspace().isGroupShown(Qt::RightDockWidgetArea));
        QCOMPARE(window.size(), QSize(1280, 720));

        test::answerDialog(*this, [](QDialog& dialog) {
            dialog.findChild<QCheckBox*>()->click();
            dialog.findChild<QLineEdit*>()->setText("5 ms");
            dialog.accept();
        });
        test::trigger(window, "jvmClock");
        QVERIFY(test::settle(window));
        QCOMPARE(window.view().trace()->jvms.at(0)->clock.offset, 5ms);
    }

    void addsAJvmFileToAnOpenTrace()
    {
        const QString sample = test::recording("jvm-g1");
        MainWindow window({.paths = {test::recording("chain")}});
        QVERIFY(test::settle(window));
        const TimeRange range{window.view().origin() + 100ms, window.view().origin() + 130ms};
        window.view().zoomTo(range);
        test::chooseFile(*this, QDir(sample).entryInfoList({"*.jfr"}).value(0).filePath());
        test::trigger(window, "addJvm");
        QVERIFY(test::settle(window));
        QCOMPARE(window.view().trace()->jvms.size(), 1U);
        QCOMPARE(window.view().visibleRange(), range);
    }

    void remembersItsSizeAndLayout()
    {
        const load::LoadRequest request{.paths = {test::recording("sched-only")}};
        {
            MainWindow window(request);
            QVERIFY(test::settle(window));
            window.resize(760, 540);
            window.workspace().addDockWidget(Qt::LeftDockWidgetArea, window.findChild<QDockWidget*>("Trace health"));
            window.close();
        }
        MainWindow window(request);
        QCOMPARE(window.size(), QSize(760, 540));
        QCOMPARE(window.workspace().dockWidgetArea(window.findChild<QDockWidget*>("Trace health")),
                 Qt::LeftDockWidgetArea);
    }

    void everyControlHasANameAndEveryKeyOneMeaning()
    {
        MainWindow window;
        test::trigger(window, "jvm-g1");
        QVERIFY(test::settle(window));
        for (Panel* panel : window.workspace().panels()) {
            window.workspace().bringForward(*panel);
            QVERIFY(test::settle(*panel));
        }
        for (const QWidget* widget : window.findChildren<QWidget*>()) {
            const auto* button = qobject_cast<const QAbstractButton*>(widget);
            if (widget->isVisible() && widget->focusPolicy() & Qt::TabFocus && !widget->focusProxy())
                QVERIFY2(!widget->accessibleName().isEmpty() || (button && !button->text().isEmpty()),
                         widget->metaObject()->className());
        }
        QList<QKeySequence> taken;
        for (const QAction* action : window.menuBar()->findChildren<QAction*>()) {
            for (const QKeySequence& key : action->shortcuts()) {
                QVERIFY2(!taken.contains(key), qPrintable(key.toString()));
                taken << key;
            }
        }
        QVERIFY(taken.contains(QKeySequence("?")));
    }
};

STALLVIEW_TEST(WindowTest)

} // namespace stallview::ui

#include "window_test.moc"
