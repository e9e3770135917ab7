#include "core/load/bookmarks.h"

#include "core/model/jvm.h"
#include "tests/support/stalled_server.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/ui/window_helpers.h"

#include <QJsonArray>
#include <QStatusBar>

namespace stallview {

class BookmarkExchangeTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    const QStringList m_server = test::writeStalledServer(m_folder.filePath("server"));
    const QString m_file = m_folder.filePath("marks.json");

    /// As on another machine.
    static void forgetAll() { QFile::remove(load::bookmarkFilePath()); }

    static load::Bookmark markIn(const Trace& trace, Duration begin, Duration length, const QString& note)
    {
        return {{trace.extent.begin + begin, trace.extent.begin + begin + length}, note};
    }

    static load::Bookmarks marksOf(const Trace& trace) { return load::readBookmarks(trace).bookmarks; }

    TracePtr otherRun() const
    {
        return test::load(test::writeStalledServer(m_folder.filePath("other"), {.session = 7}));
    }

private slots:
    void init()
    {
        forgetAll();
        QFile::remove(m_file);
    }

    void aColleagueGetsThemOnACopyAndKeepsTheirOwn()
    {
        const TracePtr mine = test::load(m_server);
        const load::Bookmarks all{markIn(*mine, 1s + 1ns, 95ms, "stall ✓"), markIn(*mine, 2s, 0s, "both"),
                                  markIn(*mine, 2s, 0s, "theirs")};
        QVERIFY(!load::addBookmark(*mine, all[0]) && !load::addBookmark(*mine, all[1]));
        const TracePtr other = otherRun();
        QVERIFY(!load::addBookmark(*other, markIn(*other, 1s, 0s, "private")));
        QCOMPARE(*load::exportBookmarks(*mine, m_file), 2U);
        QVERIFY(!test::readFile(m_file).contains("private"));

        forgetAll();
        test::copyFolder(m_folder.filePath("server"), m_folder.filePath("renamed"));
        const TracePtr theirs = test::load({m_folder.filePath("renamed")});
        QVERIFY(!load::addBookmark(*theirs, all[1]) && !load::addBookmark(*theirs, all[2]));
        QCOMPARE(load::importBookmarks(*theirs, m_file)->sentence(), "Added 1 bookmark. Already here: 1.");
        QCOMPARE(marksOf(*theirs), all);
        const QByteArray stored = test::readFile(load::bookmarkFilePath());
        QCOMPARE(load::importBookmarks(*theirs, m_file)->added, 0U);
        QCOMPARE(test::readFile(load::bookmarkFilePath()), stored);
    }

    void followsAJvmOntoItsOwnClockAndNamesWhatItLeavesOut()
    {
        const QString sample = test::recording("jvm-g1");
        const TracePtr whole = test::load({sample});
        const auto longestPause = [](const Trace& trace) {
            return std::ranges::max(trace.jvms.at(0)->pauses, {},
                                    [](const GcPause& each) { return each.range.length(); })
                .range;
        };
        QVERIFY(!load::addBookmark(*whole, {longestPause(*whole), "pause"}));
        const TracePtr server = test::load(m_server);
        QVERIFY(!load::addBookmark(*server, markIn(*server, 1s, 0s, "elsewhere")));
        QVERIFY(QFile::copy(load::bookmarkFilePath(), m_file));

        forgetAll();
        test::writeFile(m_folder.filePath("copy.log"), test::readFile(sample + "/gc.log"));
        const TracePtr log = test::load({m_folder.filePath("copy.log")});
        QCOMPARE(load::importBookmarks(*log, m_file)->foreign, 1U);
        QCOMPARE(marksOf(*log).size(), 1U);
        QVERIFY(std::chrono::abs(marksOf(*log)[0].range.end - longestPause(*log).end) < 2ms);
        QCOMPARE(load::importBookmarks(*whole, m_file)->added, 0U);
        QVERIFY(marksOf(*server).empty());
        QCOMPARE(load::importBookmarks(*server, m_file)->added, 1U);
    }

    void refusesWhatWouldLoseOrMisplaceAny()
    {
        const TracePtr trace = test::load(m_server);
        QVERIFY(load::exportBookmarks(*trace, m_file).error().message.contains("no bookmarks"));
        QVERIFY(load::importBookmarks(*trace, m_file).error().message.contains("no such file"));
        QVERIFY(!load::addBookmark(*trace, markIn(*trace, 1s, 0s, "kept")));
        const QByteArray stored = test::readFile(load::bookmarkFilePath());
        QVERIFY(!load::exportBookmarks(*trace, load::bookmarkFilePath()));
        QVERIFY(!load::exportBookmarks(*trace, m_server.front() + "/marks.json"));
        QVERIFY(load::exportBookmarks(*trace, m_file));
        QVERIFY(load::importBookmarks(*otherRun(), m_file).error().message.contains("another recording"));
        const QByteArray good = test::readFile(m_file);
        for (const auto& [content, cause] : std::initializer_list<std::pair<QByteArray, QString>>{
                 {good.chopped(9), "damaged"},
                 {QByteArray(good).replace("begin_ns", "begin"), "bookmark 1 is damaged"},
                 {QByteArray(good).replace("\"version\":2", "\"version\":3"), "newer version"},
                 {"{}", "not a bookmark file"}}) {
            test::writeFile(m_file, content);
            const QString message = load::importBookmarks(*trace, m_file).error().message;
            QVERIFY2(message.contains(m_file) && message.contains(cause), qPrintable(message));
        }
        QCOMPARE(test::readFile(load::bookmarkFilePath()), stored);
    }

    void goFromTheWindowToTheCommandAndBack()
    {
        const TracePtr trace = test::load(m_server);
        const load::Bookmarks all{markIn(*trace, 1s, 5ms, "here")};
        QVERIFY(!load::addBookmark(*trace, all[0]));
        ui::MainWindow window({.paths = m_server});
        QVERIFY(test::settle(window));
        test::chooseFile(window, m_file);
        test::trigger(window, "exportBookmarks");

        forgetAll();
        const test::ProgramResult listed =
            test::runStallview(QStringList{"bookmarks", "--import", m_file, "--format", "json"} + m_server);
        QCOMPARE(listed.status, 0);
        QCOMPARE(listed.json().array().size(), 1);
        QCOMPARE(listed.json()[0]["end_ns"].toInteger(), toNs(all[0].range.end));
        QVERIFY(QFile::remove(m_file));
        QCOMPARE(test::runStallview(QStringList{"bookmarks", "--export", m_file} + m_server).status, 0);

        forgetAll();
        window.view().setBookmarks({});
        test::chooseFile(window, m_file);
        test::trigger(window, "importBookmarks");
        QCOMPARE(window.view().bookmarks(), all);
        QCOMPARE(window.statusBar()->currentMessage(), "Added 1 bookmark.");
    }
};

STALLVIEW_TEST(BookmarkExchangeTest)

} // namespace stallview

#include "bookmark_exchange_test.moc"
