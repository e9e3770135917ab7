#include "tests/support/kernel_script.h"
#include "tests/support/synthetic_trace.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/ui/row_helpers.h"
#include "tests/ui/window_helpers.h"
#include "ui/panels/parts/figure_strip.h"
#include "ui/panels/parts/table_view.h"
#include "ui/panels/selection_panel.h"
#include "ui/timeline/fold_pixels.h"
#include "ui/timeline/legend.h"
#include "ui/timeline/picture.h"
#include "ui/timeline/row_shape.h"
#include "ui/window/search_bar.h"
#include "ui/window/state_color_menu.h"

#include <QColorDialog>
#include <QLabel>
#include <QMenu>
#include <QTemporaryDir>

namespace stallview::ui {

class FoldsTest : public QObject {
    Q_OBJECT

    /// Threads 0 to 9 are ten processes of one name.
    static TracePtr crowd(int cpus = 2)
    {
        Trace trace = test::syntheticTrace({.cpus = cpus, .threadsPerProcess = 1});
        for (std::size_t i = 0; i < 10; ++i)
            trace.threads[i].name = "crowd";
        return std::make_shared<const Trace>(std::move(trace));
    }

private slots:
    void processesOfOneNameFoldTogetherAndDrawTheirLoad()
    {
        ViewState view;
        RowModel model(view);
        view.setTrace(crowd());
        model.setFolded(RowId::of(Heading::Cpus), true);
        QCOMPARE(test::rowNames(model), (QStringList{"CPUs", "Threads", "crowd", "worker-10", "Not seen running"}));
        const Row row = model.rows()[2];
        QCOMPARE(model.foldedThreads(row).size(), 10U);
        const QImage image =
            TimelinePicture(view, model, Theme::light(), 800, {std::span(model.rows()).subspan(2, 1)}).image(1);
        const QImage empty =
            TimelinePicture(view, model, Theme::light(), 800, {std::span(model.rows()).subspan(4, 1)}).image(1);
        const QColor green = Theme::light().color(State::Running);
        QVERIFY(test::pixelsOf(image, green) > test::pixelsOf(empty, green) + 300);

        model.uncover(RowId::of(ThreadId{3}));
        QCOMPARE(test::rowNames(model).count("crowd"), 11);
        view.setFilter("1003");
        QCOMPARE(test::rowNames(model), (QStringList{"CPUs", "Threads", "crowd"}));
    }

    void foldedResourcesShowWhenEachWasBusy()
    {
        const auto request = [](int at, int sectors) {
            const QString fields = QString(" dev=8388608 sector=%1 nr_sector=%2 rwbs=1;").arg(at * 100).arg(sectors);
            return QString("%1 0 block_rq_issue%2 %3 0 block_rq_complete%2").arg(at).arg(fields).arg(at + 1);
        };
        ViewState view;
        RowModel model(view);
        view.setTrace(test::scriptedTrace(1, {10},
                                          request(110, 8) + request(610, 32) +
                                              "310 0 irq_handler_entry irq=5 name=eth; 311 0 irq_handler_exit irq=5"));
        const Trace& trace = *view.trace();
        const std::vector<HeatLine> lines = heatLinesOf(trace, trace.laneGroups.at(0));
        QCOMPARE(lines.size(), 2U);
        const QStringList legend = Legend(view, Theme::light(), 1000).titles();
        QVERIFY(legend.contains("Disk") && legend.contains("Other activity") && !legend.contains("Network"));
        Buckets quarters;
        for (int i = 0; i <= 4; ++i) {
            quarters.times.push_back(trace.extent.begin + i * 250ms);
            quarters.columns.push_back(i);
        }
        QCOMPARE(heatOf(lines[0], quarters), (std::vector<float>{0, 1, 0, 0}));
        QCOMPARE(lines[1].category, Category::Disk);
        QCOMPARE(heatOf(lines[1], quarters), (std::vector<float>{0.25, 0, 1, 0}));

        const Row* heading = model.find(RowId::of(Heading::Group));
        QVERIFY(heading && heading->isFoldedHeading);
        const QImage image = TimelinePicture(view, model, Theme::light(), 800, {std::span(heading, 1)}).image(1);
        QVERIFY(test::pixelsOf(image, Theme::light().color(Category::Disk)) > 0);
    }

    void manyCpusLeaveRoomForThreads()
    {
        ViewState view;
        TimelineView timeline(view);
        view.setTrace(crowd(10));
        QVERIFY(!timeline.model().find(RowId::of(CpuId{0})));
        view.jumpTo({.cpu = CpuId{9}});
        QVERIFY(timeline.model().find(RowId::of(CpuId{9})));
    }

    void rowsChangeHeight()
    {
        ViewState view;
        const RowModel model(view);
        view.setTrace(crowd());
        int before = 0;
        for (const RowHeight height : {RowHeight::Compact, RowHeight::Normal, RowHeight::Tall, RowHeight::Tallest}) {
            view.setRowHeight(height);
            QVERIFY(model.height() > std::exchange(before, model.height()));
            for (const Row& row : model.rows())
                QVERIFY(row.barTop + row.barHeight <= row.height);
        }
    }

    void aStatesColourIsRemembered()
    {
        QMenu menu;
        addStateColorMenu(menu);
        test::answerDialog<QColorDialog>(*this, [](QColorDialog& dialog) {
            dialog.setCurrentColor(QColor(0x123456));
            dialog.accept();
        });
        menu.findChild<QAction*>("color-blocked")->trigger();
        QCOMPARE(theme().color(State::Blocked), QColor(0x123456));
        ThemeSwitch::instance().setStateColors(theme().isDark, {});
        QMenu later;
        addStateColorMenu(later);
        QCOMPARE(theme().color(State::Blocked), QColor(0x123456));
        later.findChild<QAction*>("resetColors")->trigger();
        QVERIFY(theme().states == (theme().isDark ? Theme::dark() : Theme::light()).states);
    }

    void searchMarksCountsAndSteps()
    {
        ViewState view;
        SearchBar search(view);
        const QTemporaryDir folder;
        view.setTrace(test::load(
            test::writeScript(folder.path(), "0 0 switch 0>5/0; 1000 0 syscall_entry_fsync; 2000 0 syscall_exit_fsync; "
                                             "5000 0 fsync_note path=journal; 9000 0 end")));
        const QLabel* count = search.findChild<QLabel*>("searchCount");
        search.box().setText("fsync");
        QTRY_COMPARE(count->text(), "4 found");
        QCOMPARE(view.highlights().all().size(), 2U);
        search.step(SearchBar::Step::Previous);
        QCOMPARE(count->text(), "4 of 4");
        QCOMPARE(view.timeCursor(), view.origin() + 5000ns);
        for (const char* expected : {"1 of 4", "2 of 4", "3 of 4"}) {
            search.step(SearchBar::Step::Next);
            QCOMPARE(count->text(), expected);
        }
        search.box().setText("field:JOURNAL");
        QTRY_COMPARE(count->text(), "1 found");
        search.box().clear();
        QVERIFY(view.highlights().isEmpty());
    }

    void theSelectionPanelObeysTheFilterAndAdmitsWhatIsUnknown()
    {
        ViewState view;
        SelectionPanel panel(view);
        panel.show();
        view.setTrace(crowd());
        view.setFilter("crowd");
        QVERIFY(test::settle(panel));
        QCOMPARE(panel.findChild<TableView*>()->table().rows.size(), 10U);
        test::findNamed<QTabBar>(panel, "Totals of")->setCurrentIndex(3);
        QVERIFY(test::settle(panel));
        QCOMPARE(panel.findChild<TableView*>()->table().rows.size(), 1U);

        view.setTrace(test::traceOfScript("0 0 syscall_entry_read; 10 0 syscall_exit_read"));
        QVERIFY(test::settle(panel));
        QCOMPARE(panel.findChild<FigureStrip*>()->text("cpu_use"), "unknown");
    }
};

STALLVIEW_TEST(FoldsTest)

} // namespace stallview::ui

#include "folds_test.moc"
