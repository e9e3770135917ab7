#include "core/jvm/lanes/jvm_lanes.h"

#include "core/model/memory_store.h"
#include "tests/support/kernel_script.h"
#include "tests/support/synthetic_trace.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/ui/row_helpers.h"
#include "tests/ui/svg_texts.h"
#include "ui/cause_color.h"
#include "ui/save_file.h"
#include "ui/timeline/bar_labels.h"
#include "ui/timeline/inspection.h"
#include "ui/timeline/picture.h"
#include "ui/timeline/proof.h"
#include "ui/timeline/state_pixels.h"

#include <QTemporaryDir>
#include <QTextDocument>
#include <random>

namespace stallview::ui {

class PictureTest : public QObject {
    Q_OBJECT

    static constexpr int width = 1400;
    QTemporaryDir m_folder;

    static void show(ViewState& view, Trace trace) { view.setTrace(std::make_shared<const Trace>(std::move(trace))); }

    static QImage imageOf(const ViewState& view)
    {
        const RowModel model(view);
        return TimelinePicture(view, model, Theme::light(), width, {model.rows()}).image(1);
    }

    QByteArray saved(const ViewState& view, const QString& name, std::size_t rows = TimelinePicture::mostRows) const
    {
        const RowModel model(view);
        const TimelinePicture picture(view, model, Theme::light(), width, {model.rows()}, rows);
        return picture.save(m_folder.filePath(name), 1) ? QByteArray() : test::readFile(m_folder.filePath(name));
    }

    /// The first and last column in which two pictures differ, above their legends.
    static std::pair<int, int> changedColumns(const QImage& before, const QImage& after)
    {
        std::pair columns(width, -1);
        for (int y = 0; y < before.height() - 40; ++y) {
            for (int x = 0; x < width; ++x) {
                if (before.pixel(x, y) != after.pixel(x, y))
                    columns = {std::min(columns.first, x), std::max(columns.second, x)};
            }
        }
        return columns;
    }

    static int topOf(const Row& row) { return metrics().line * 3 - 4 + metrics().ruler() + row.top; }

    /// Of a picture with no sentence, and without its first and last line.
    static QImage rowOf(const QImage& picture, const ViewState& view, RowId id)
    {
        const Row row = *RowModel(view).find(id);
        return picture.copy(0, topOf(row) + 1, width, row.height - 2);
    }

    static bool isNear(int x, double shareOfView)
    {
        const int left = metrics().names(width);
        return std::abs(x - (left + shareOfView * (width - 12 - left))) <= 3;
    }

private slots:
    void vectorsCarryTitleRulerNamesLegendAndBookmarks()
    {
        Trace trace = test::syntheticTrace({});
        trace.recordedByHost.front().wakeups = false;
        trace.jvms = {std::make_shared<Jvm>(test::syntheticJvm(trace, 1, 1))};
        jvm::addJvmLanes(trace);
        ViewState view;
        show(view, trace);
        view.setBookmarks({{{trace.extent.begin + 1ms, trace.extent.begin + 1ms}, "deploy"}});
        const QByteArray svg = saved(view, "a.svg");
        const QStringList texts = test::svgTexts(svg);
        for (const char* text :
             {"synthetic", "CPU 1", "worker-3", "Running", "Blocked or wait CPU", "deploy", "JIT", "Shop.checkout"})
            QVERIFY2(texts.contains(text), text);
        QVERIFY(texts.filter(QRegularExpression(R"(^0\.\d+ s$)")).size() > 3);
        QCOMPARE(texts.filter("Pause Young").size(), 1);
        QVERIFY(!svg.contains("<image"));
        const QByteArray pdf = saved(view, "a.pdf");
        QVERIFY(pdf.startsWith("%PDF"));
        QVERIFY(!pdf.contains("/Subtype /Image"));
        QCOMPARE(QImage::fromData(saved(view, "a.PNG")).width(), width);
        QCOMPARE(test::svgTexts(saved(view, "few.svg", 3)).filter("more rows").size(), 1);
    }

    void bookmarksThatTouchKeepTheirLabels()
    {
        ViewState view;
        show(view, test::syntheticTrace({}));
        const TimeRange all = view.visibleRange();
        view.setBookmarks({{{all.begin, all.begin + 1us}, "deploy"},
                           {{all.begin + 1us, all.begin + 2us}, "warm-up"},
                           {{all.end - 2us, all.end - 1us}, "rollback"},
                           {{all.end - 1us, all.end - 1us}, "calm again"}});
        const QStringList texts = test::svgTexts(saved(view, "bookmarks.svg"));
        for (const load::Bookmark& bookmark : view.bookmarks())
            QVERIFY2(texts.contains(bookmark.note), qPrintable(bookmark.note));
    }

    void labelsNeverOverlapOrLeaveTheirRoom()
    {
        std::mt19937 random(2);
        for (std::size_t count = 1; count < 80; ++count) {
            std::vector<PixelStretch> labels(count);
            for (PixelStretch& label : labels) {
                label.left = 200 + double(random() % 800);
                label.right = label.left + 20 + double(random() % 200);
            }
            std::ranges::sort(labels, {}, &PixelStretch::left);
            spreadLabels(labels, {200, 1000});
            std::erase_if(labels, [](const PixelStretch& label) { return label.width() <= 0; });
            QVERIFY(labels.size() == count || (count > 20 && labels.size() > 8));
            double taken = 200;
            for (const PixelStretch& label : labels)
                QVERIFY(label.left >= std::exchange(taken, label.right) - 1e-6);
            QVERIFY(taken <= 1000 + 1e-6);
        }
    }

    void aWaitBesideAnIdleCpuIsLabelledThrottled()
    {
        ViewState view;
        view.setTrace(test::scriptedTrace(1, {10, 20},
                                          "5 0 wake 10@0; 6 0 run 10; 100 0 switch 10>0/0; 400 0 run 10; 500 0 wake "
                                          "20@0; 501 0 run 20; 900 0 run 10"));
        const QStringList texts = test::svgTexts(saved(view, "throttled.svg"));
        QCOMPARE(texts.count("likely throttled"), 1);
        QVERIFY(texts.contains("preempted"));
        QVERIFY(test::pixelsOf(imageOf(view), causeColor(analysis::Cause::Throttled, Theme::light())) > width / 5);
    }

    void aRaisedWaitHasTheColourOfItsCause()
    {
        ViewState view;
        view.setTrace(
            test::scriptedTrace(1, {10}, "5 0 wake 10@0; 6 0 run 10; 100 0 io; 600 0 wake 10@0; 601 0 run 10"));
        const QImage plain = imageOf(view);
        const ThreadId thread = test::threadWithTid(*view.trace(), 10);
        const TimeRange wait = view.trace()->thread(thread).states.at(view.trace()->extent.end - 700ms)->range;
        raiseExplanation(
            view, {.thread = thread, .range = wait, .chain = {{thread, wait, wait.length(), analysis::Cause::Disk}}},
            "A stall", {});
        QCOMPARE(test::pixelsOf(plain, Theme::light().disk), 0);
        QVERIFY(test::pixelsOf(imageOf(view), Theme::light().disk) > width / 3 * metrics().line / 2);
        QVERIFY(Legend(view, Theme::light(), width).titles().contains("Disk"));
    }

    void noThreadHasTheColourOfAnInterrupt()
    {
        for (const Theme* colors : {&Theme::light(), &Theme::dark()}) {
            for (std::uint32_t thread = 0; thread < 20; ++thread) {
                for (const State state : {State::Irq, State::Softirq})
                    QVERIFY(std::abs(threadColor(ThreadId{thread}, *colors).hue() - colors->color(state).hue()) > 30);
            }
        }
    }

    void thePathLeavesOtherRowsAlone()
    {
        ViewState view;
        show(view, test::syntheticTrace({}));
        view.setRaisedRows({"Path", {ThreadId{1}}});
        const QImage plain = imageOf(view);
        const Time middle = view.origin() + view.visibleRange().length() / 2;
        view.setOverlay({{ThreadId{1}, {view.origin(), middle}}, {ThreadId{6}, {middle, middle + 1ms}}});
        QCOMPARE(rowOf(imageOf(view), view, RowId::of(CpuId{0})), rowOf(plain, view, RowId::of(CpuId{0})));
        QVERIFY(rowOf(imageOf(view), view, RowId::of(ThreadId{6})) != rowOf(plain, view, RowId::of(ThreadId{6})));
    }

    void aPacketCrossesOtherRowsOnlyForTheSelectedThread()
    {
        Trace trace = test::syntheticTrace({});
        ViewState view;
        const auto showWith = [&](ThreadId selected) {
            show(view, trace);
            view.setRaisedRows({"Sender", {ThreadId{1}}});
            view.setSelectedState(SelectedState{RowId::of(selected)});
            // Too short for a migration's arrow.
            view.zoomTo({view.origin(), view.origin() + 100ns});
            return imageOf(view);
        };
        const QImage plain = showWith(ThreadId{11});
        const auto differsIn = [&](const QImage& image, RowId row) {
            return rowOf(image, view, row) != rowOf(plain, view, row);
        };
        ColumnBuilder<PacketTransfer> transfers;
        MemoryStore store;
        transfers.append(
            {.time = view.origin() + 60ns, .sent = view.origin() + 40ns, .sender = ThreadId{1}, .woken = ThreadId{6}},
            store);
        trace.network.transfers = transfers.snapshot();
        const QImage stubs = showWith(ThreadId{11});
        QVERIFY(differsIn(stubs, RowId::of(ThreadId{1})) && differsIn(stubs, RowId::of(ThreadId{6})));
        QVERIFY(!differsIn(stubs, RowId::of(CpuId{0})));
        const QImage whole = showWith(ThreadId{1});
        QVERIFY(differsIn(whole, RowId::of(CpuId{0})));
        QVERIFY(!differsIn(stubs, RowId::of(Heading::Cpus)) && !differsIn(whole, RowId::of(Heading::Cpus)));
    }

    void aFindingIsShownWhileItsRangeIs()
    {
        ViewState view;
        show(view, test::syntheticTrace({}));
        view.setRaisedRows({"Pause", {ThreadId{1}}, "A hog held it.", {view.origin(), view.origin() + 1ms}});
        QVERIFY(test::svgTexts(saved(view, "finding.svg")).contains("A hog held it."));
        view.zoomTo({view.origin() + 2ms, view.origin() + 3ms});
        const QStringList elsewhere = test::svgTexts(saved(view, "finding.svg"));
        QVERIFY(elsewhere.contains("Pause") && !elsewhere.contains("A hog held it."));
    }

    void hostileNamesStayText()
    {
        Trace trace = test::syntheticTrace({});
        trace.title = trace.threads[0].name = "<b>&\"\n\x1b%1";
        const QString legible = "<b>&\"\\n\\x1b%1";
        ViewState view;
        show(view, trace);
        QVERIFY(test::svgTexts(saved(view, "hostile.svg")).count(legible) >= 2);
        const RowModel model(view);
        const RowId row = RowId::of(ThreadId{0});
        for (const QString& toolTip :
             {barToolTip(view, row, trace.extent, trace.extent.begin), nameToolTip(view, model, *model.find(row))}) {
            QTextDocument document;
            document.setHtml(toolTip);
            QVERIFY(document.toPlainText().contains(legible));
        }
    }

    void whatIsNotLoadedOrLostIsHatched()
    {
        Trace trace = test::syntheticTrace({});
        const Duration quarter = trace.extent.length() / 4;
        ViewState view;
        show(view, trace);
        const QImage whole = imageOf(view);

        trace.cpus[1].gaps = {{trace.extent.begin + quarter, trace.extent.begin + 2 * quarter}};
        show(view, trace);
        const std::pair lost = changedColumns(whole, imageOf(view));
        QVERIFY(isNear(lost.first, 0.25) && isNear(lost.second, 0.5));

        trace.loadedUntil = trace.extent.end;
        show(view, trace);
        const QImage loading = imageOf(view);
        trace.loadedUntil = trace.extent.end - quarter;
        show(view, trace);
        const std::pair unloaded = changedColumns(loading, imageOf(view));
        QVERIFY(isNear(unloaded.first, 0.75) && isNear(unloaded.second, 1));
    }

    void thePathIsDrawnOverItsRange()
    {
        ViewState view;
        show(view, test::syntheticTrace({}));
        const QImage plain = imageOf(view);
        const Time begin = view.origin();
        const Duration tenth = view.visibleRange().length() / 10;
        view.setOverlay(
            {{ThreadId{1}, {begin + tenth, begin + 2 * tenth}}, {ThreadId{6}, {begin + 2 * tenth, begin + 5 * tenth}}});
        const std::pair path = changedColumns(plain, imageOf(view));
        QVERIFY(isNear(path.first, 0.1) && isNear(path.second, 0.5));
    }

    void arrowsJoinWakerAndWokenAndTheCpusOfAMigration()
    {
        ViewState view;
        show(view, test::syntheticTrace({.threads = 4, .turns = 60}));
        const Column<SchedMark>& marks = view.trace()->threads[0].marks;
        std::size_t moved = 2;
        while (marks[moved].cpu == marks[moved - 1].cpu || marks[moved].wakerThread() == ThreadId{0})
            moved += 2;
        const SchedMark wake = marks[moved];
        view.zoomTo({wake.time - 100ns, wake.time + 100ns});
        view.selectStateAt(RowId::of(ThreadId{0}), wake.time);

        const RowModel model(view);
        const QImage image = imageOf(view);
        const int x = (metrics().names(width) + width - 12) / 2;
        const auto crosses = [&](RowId from, RowId to) {
            const int y = std::max(topOf(*model.find(from)), topOf(*model.find(to)));
            return qGray(image.pixel(x, y)) < 128;
        };
        QVERIFY(crosses(RowId::of(wake.wakerThread()), RowId::of(ThreadId{0})));
        QVERIFY(crosses(RowId::of(CpuId{0}), RowId::of(CpuId{1})));
        QVERIFY(!crosses(RowId::of(CpuId{1}), RowId::of(Heading::Threads)));
    }

    void aFailedSaveLeavesTheOldFile()
    {
        const QString path = m_folder.filePath("old.png");
        test::writeFile(path, "old");
        const std::optional<Error> error = savePicture(path, {2'000'000'000, 1}, 1, [](QPaintDevice&) {});
        QVERIFY(error && error->message.contains(path));
        QCOMPARE(test::readFile(path), "old");
        QVERIFY(files::saveFile(m_folder.filePath("no/such/folder.csv"), [](QIODevice& out) { out.write("x"); }));
    }
};

STALLVIEW_TEST(PictureTest)

} // namespace stallview::ui

#include "picture_test.moc"
