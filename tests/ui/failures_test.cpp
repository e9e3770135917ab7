#include "app/signal_handlers.h"
#include "core/load/state_cache.h"
#include "tests/support/file_size_limit.h"
#include "tests/support/numbered_trace.h"
#include "tests/support/synthetic_trace.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/ui/window_helpers.h"
#include "ui/panels/events/event_export.h"
#include "ui/panels/events/events_panel.h"
#include "ui/save_file.h"
#include "ui/timeline/picture.h"

#include <QDir>
#include <QInputDialog>
#include <QMessageBox>

#include <random>

namespace stallview::ui {
namespace {

class GreedyPanel : public Panel {
public:
    explicit GreedyPanel(ViewState& view) : Panel(view, "Greedy", Qt::BottomDockWidgetArea) {}

    bool hasMemory = false;

protected:
    QWidget* createContent() override { return new QWidget; }
    void refresh() override
    {
        const auto work = [fits = hasMemory](const Trace&, TimeRange range, const std::stop_token&) {
            return fits ? range : throw std::bad_alloc();
        };
        analyse(work, [](TimeRange) {});
    }
};

report::Table numberedTable()
{
    report::Table table{{{"name", "Name"}, {"length_ns", "Length"}}};
    for (int row = 0; row < 2000; ++row)
        table.rows.push_back({{QString::number(row), Duration(row * 1ms)}});
    return table;
}

} // namespace

/// A full disk, too little memory, and a cache that goes away.
class FailuresTest : public QObject {
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> m_folder;

    /// Cuts the save short at its first byte, at its last, around the buffer's size and at random.
    static void cutAtManySizes(const QString& path, const std::function<std::optional<Error>()>& save)
    {
        const QByteArray old = test::readFile(path);
        const QDir folder = QFileInfo(path).dir();
        QVERIFY(!old.isEmpty() && !save());
        const qint64 whole = QFileInfo(path).size();
        test::writeFile(path, old);
        std::vector<qint64> sizes{0, 1, whole - 1, whole - 2, 16384 % whole, whole / 16385 * 16384};
        for (std::mt19937 random(11); sizes.size() < 24;)
            sizes.push_back(qint64(random() % whole));
        for (const qint64 size : sizes) {
            const std::optional<Error> error = [&] {
                const test::FileSizeLimit limit(size);
                return save();
            }();
            QVERIFY2(error && error->message.contains(path), qPrintable(QString::number(size)));
            // With less room, a lock file or the decoders' scratch files fail first.
            QVERIFY2(size < 8192 || error->message.contains("too large"), qPrintable(error->message));
            QCOMPARE(test::readFile(path), old);
            QCOMPARE(folder.entryList(QDir::Files | QDir::Hidden), QStringList(QFileInfo(path).fileName()));
        }
        const test::FileSizeLimit justEnough(whole);
        QVERIFY(!save());
    }

    QString oldFile(const QString& name) const
    {
        test::writeFile(m_folder->filePath("saved/" + name), "old");
        return m_folder->filePath("saved/" + name);
    }

    TracePtr numberedTrace() const
    {
        test::writeNumberedTrace(m_folder->filePath("trace"), 600);
        return test::load({m_folder->filePath("trace")});
    }

    /// What the message box says after the action, on a disk with room for 8 KiB a file.
    static QString complaintAfter(const std::function<void()>& action)
    {
        QString complaint;
        QObject context;
        test::answerDialog<QMessageBox>(context, [&](QMessageBox& box) {
            complaint = box.text();
            box.accept();
        });
        const test::FileSizeLimit limit(8192);
        action();
        return QTest::qWaitFor([&] { return !complaint.isEmpty(); }, 20'000) ? complaint : QString();
    }

private slots:
    void init()
    {
        m_folder = std::make_unique<QTemporaryDir>();
        QFileInfo(load::bookmarkFilePath()).dir().removeRecursively();
    }

    void aCutPictureKeepsTheOldOne_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"o.png", "o.svg", "o.pdf"})
            QTest::newRow(name) << name;
    }

    void aCutPictureKeepsTheOldOne()
    {
        QFETCH(QString, name);
        ViewState view;
        view.setTrace(std::make_shared<const Trace>(test::syntheticTrace({.turns = 100})));
        const RowModel model(view);
        const TimelinePicture picture(view, model, Theme::light(), 600, {model.rows()});
        const QString path = oldFile(name);
        cutAtManySizes(path, [&] { return picture.save(path, 1); });
    }

    void aCutTableKeepsTheOldOne()
    {
        ViewState view;
        TableView table(view, "Rows");
        table.setTable(numberedTable());
        const QString path = oldFile("table.csv");
        cutAtManySizes(path, [&] { return files::saveFile(path, [&](QIODevice& out) { table.writeCsv(out); }); });
    }

    void cutEventsKeepTheOldOnes()
    {
        const TracePtr trace = numberedTrace();
        const Result<load::EventReader> reader = load::EventReader::open(trace);
        const QString path = oldFile("events.csv");
        cutAtManySizes(path, [&] { return saveEvents(path, *reader, {trace->extent}, {}, {}); });
    }

    void cutBookmarksKeepTheOldOnes()
    {
        const TracePtr trace = numberedTrace();
        for (const char* note : {"first", "second"})
            QVERIFY(!load::addBookmark(*trace, {trace->extent, note}));
        cutAtManySizes(load::bookmarkFilePath(), [&] {
            return load::addBookmark(*trace, {trace->extent, QString(20'000, 'x')});
        });
        QCOMPARE(load::readBookmarks(*trace).bookmarks.size(), 3);
    }

    void theWindowTellsOfAPictureAndABookmark()
    {
        MainWindow window({.paths = {test::recording("sched-only")}});
        QVERIFY(test::settle(window));
        const QString path = m_folder->filePath("picture.svg");
        test::answerDialog(window, [&](QDialog& dialog) {
            test::chooseFile(window, path);
            dialog.accept();
        });
        QVERIFY(complaintAfter([&] { test::press(window, Qt::Key_E, Qt::ControlModifier); }).contains(path));
        QVERIFY(!QFileInfo::exists(path));

        test::answerDialog<QInputDialog>(window, [](QInputDialog& dialog) {
            dialog.setTextValue(QString(9000, 'x'));
            dialog.accept();
        });
        QVERIFY(complaintAfter([&] { test::trigger(window, "addBookmark"); }).contains(load::bookmarkFilePath()));
        QVERIFY(window.view().bookmarks().empty());
    }

    void panelsTellOfATableAndEvents()
    {
        ViewState view;
        view.setTrace(numberedTrace());
        TableView table(view, "Rows");
        table.setTable(numberedTable());
        const QString path = m_folder->filePath("rows.csv");
        test::chooseFile(table, path);
        QVERIFY(complaintAfter([&] { table.actions().at(1)->trigger(); }).contains(path));

        EventsPanel panel(view);
        panel.show();
        QTRY_VERIFY_WITH_TIMEOUT(panel.isIdle(), 20'000);
        QVERIFY(complaintAfter([&] { panel.saveCsv(path); }).contains(path));
        QVERIFY(!QFileInfo::exists(path));
    }

    void aPanelOutOfMemorySaysSoAndRecovers()
    {
        ViewState view;
        view.setTrace(std::make_shared<const Trace>(test::syntheticTrace({})));
        GreedyPanel panel(view);
        QVERIFY(test::settle(panel));
        QCOMPARE(test::emptyHeadline(panel), "This cannot be shown");
        panel.hasMemory = true;
        panel.invalidate();
        QVERIFY(test::settle(panel));
        QCOMPARE(test::emptyHeadline(panel), QString());
    }

    void theWindowReadsTheTraceAgainWhenItsCacheIsCut()
    {
        // Only now, since Qt Test has installed its own.
        app::installSignalHandlers();
        const load::LoadRequest request{.paths = {test::recording("jvm-g1")}};
        const QDir cache(load::StateCache::folder());
        QDir(cache).removeRecursively();
        // The first window writes the entry, and the second finds it.
        for (const int percent : {0, 50}) {
            MainWindow window(request);
            QVERIFY(test::settle(window));
            const TimeRange range{window.view().origin() + 100ms, window.view().origin() + 5s};
            window.view().zoomTo(range);
            const TracePtr before = window.view().trace();
            const StateTotals totals = before->cpus.back().states.totals(range);
            QFile entry(cache.filePath(cache.entryList({"*.states"}).value(0)));
            QVERIFY(entry.resize(entry.size() * percent / 100));
            window.grab();
            QTRY_VERIFY_WITH_TIMEOUT(window.view().trace() != before && !window.isLoading(), 60'000);
            QCOMPARE(window.view().visibleRange(), range);
            QVERIFY(window.view().trace()->cpus.back().states.totals(range) == totals);
        }
    }
};

STALLVIEW_TEST(FailuresTest)

} // namespace stallview::ui

#include "failures_test.moc"
