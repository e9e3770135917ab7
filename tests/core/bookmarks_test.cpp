#include "core/load/bookmarks.h"

#include "core/load/bookmark_format.h"
#include "core/model/jvm.h"
#include "tests/support/file_size_limit.h"
#include "tests/support/random_schedule.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QCryptographicHash>
#include <QDir>

#include <random>
#include <thread>

namespace stallview {
namespace {

load::Bookmark bookmarkAt(Duration time, const QString& note)
{
    return {{Time(time), Time(time)}, note};
}

/// Collections `first` to `end` of a run without a time of day, one a second. The seed makes the run.
QByteArray gcLog(unsigned seed, int first, int end)
{
    std::mt19937 random(seed);
    QByteArray log = first == 0 ? "[0.003s][info][gc] Using G1\n" : "";
    for (int id = 0; id < end; ++id) {
        const double milliseconds = 1 + double(random() % 9000) / 1000;
        if (id >= first) {
            log += QString::asprintf("[%d.000s][info][gc] GC(%d) Pause Young (Normal) (G1 Evacuation Pause) "
                                     "24M->4M(256M) %.3fms\n",
                                     id + 1, id, milliseconds)
                       .toLatin1();
        }
    }
    return log;
}

TracePtr loadShifted(const QStringList& paths, Duration offset)
{
    return *load::loadTrace({.paths = paths, .useCache = false, .jvmOffset = offset});
}

load::Bookmarks bookmarksOf(const QStringList& paths)
{
    return load::readBookmarks(*test::load(paths)).bookmarks;
}

/// Writes the file as version 0.1 did, under the hash of the words, and returns its path.
QString fileInFormat1(const QByteArray& words, const QByteArray& content)
{
    const QByteArray name = QCryptographicHash::hash(words, QCryptographicHash::Sha256).toHex().left(32);
    QString path = QFileInfo(load::bookmarkFilePath()).path() + '/' + name + ".json";
    test::writeFile(path, content);
    return path;
}

QByteArray format1(const load::Bookmark& bookmark)
{
    return QStringLiteral(R"({"version": 1, "bookmarks": [{"begin_ns": %1, "end_ns": %2, "note": "%3"}]})")
        .arg(toNs(bookmark.range.begin))
        .arg(toNs(bookmark.range.end))
        .arg(bookmark.note)
        .toUtf8();
}

const QByteArray uuid1 = "{01010101-0101-0101-0101-010101010101}";
const QByteArray uuid2 = "{02020202-0202-0202-0202-020202020202}";
constexpr Duration hostOrigin{1'700'000'000'000'000'000};

} // namespace

class BookmarksTest : public QObject {
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> m_folder;

    QString written(const QString& name, const QByteArray& content) const
    {
        test::writeFile(m_folder->filePath(name), content);
        return m_folder->filePath(name);
    }

    QString host(char session) const
    {
        const QString name = "host" + QString::number(session);
        test::CtfWriter writer({.host = name.toLatin1(), .session = session});
        test::simulateSchedule(writer, {.cpus = 2, .steps = 200}, 1);
        writer.write(m_folder->filePath(name));
        return m_folder->filePath(name);
    }

    static QString sampleFile(const QString& pattern)
    {
        const QDir sample(test::recording("jvm-g1"));
        return sample.filePath(sample.entryList({pattern}).value(0));
    }

    /// Whether the only bookmark lies on the JVM's longest pause.
    static bool marksLongestPause(const Trace& trace)
    {
        const load::Bookmarks found = load::readBookmarks(trace).bookmarks;
        return found.size() == 1 && std::chrono::abs(found[0].range.end - longestPause(trace).end) < 2ms;
    }

    static TimeRange longestPause(const Trace& trace)
    {
        return std::ranges::max(trace.jvms.at(0)->pauses, {}, [](const GcPause& pause) { return pause.range.length(); })
            .range;
    }

private slots:
    void init()
    {
        m_folder = std::make_unique<QTemporaryDir>();
        QFileInfo(load::bookmarkFilePath()).dir().removeRecursively();
    }

    void addsInTimeOrderAndRemoves()
    {
        const TracePtr trace = test::load({written("gc.log", gcLog(1, 0, 10))});
        // The first lies before the log's start.
        const load::Bookmarks all{bookmarkAt(-1s, "early"), bookmarkAt(9s, "late")};
        for (const load::Bookmark& bookmark : {all[1], all[0], all[1]})
            QVERIFY(!load::addBookmark(*trace, bookmark));
        QCOMPARE(load::readBookmarks(*trace).bookmarks, all);
        QVERIFY(!load::removeBookmark(*trace, all[1]));
        QCOMPARE(load::readBookmarks(*trace).bookmarks, load::Bookmarks{all[0]});
    }

    void neverAppearOnAnotherLog_data()
    {
        QTest::addColumn<int>("collections");
        for (const int collections : {1, 2, 40})
            QTest::addRow("%d", collections) << collections;
    }

    void neverAppearOnAnotherLog()
    {
        QFETCH(int, collections);
        const QString mine = written("a/gc.log", gcLog(1, 0, collections));
        QVERIFY(!load::addBookmark(*test::load({mine}), bookmarkAt(1s, "a's")));
        QCOMPARE(bookmarksOf({mine}).size(), 1);
        for (unsigned seed = 2; seed < 12; ++seed)
            QCOMPARE(bookmarksOf({written("b/gc.log", gcLog(seed, 0, int(seed) * 4 - 7))}), load::Bookmarks());
        QCOMPARE(bookmarksOf({written("a/gc.log", gcLog(2, 0, collections))}), load::Bookmarks());
    }

    void followALogThatGrowsRotatesAndIsPacked()
    {
        const load::Bookmarks expected{bookmarkAt(25'500ms, "here")};
        QVERIFY(!load::addBookmark(*test::load({written("gc.log", gcLog(1, 0, 28))}), expected[0]));
        QCOMPARE(bookmarksOf({written("grown.log", gcLog(1, 0, 90))}), expected);
        QCOMPARE(bookmarksOf({written("tail.log", gcLog(1, 22, 90))}), expected);
        const QString middle = written("set/gc.log.1", gcLog(1, 20, 40));
        const QString last = written("set/gc.log", gcLog(1, 40, 60));
        QCOMPARE(bookmarksOf({m_folder->filePath("set")}), expected);
        QCOMPARE(bookmarksOf({last}), load::Bookmarks());
        QCOMPARE(test::runProgram("gzip", {middle}).status, 0);
        QCOMPARE(bookmarksOf({middle + ".gz"}), expected);
        QCOMPARE(load::readBookmarks(*loadShifted({middle + ".gz"}, 2s)).bookmarks,
                 load::Bookmarks{bookmarkAt(27'500ms, "here")});
    }

    void stayOnTheirPauseWhateverOpensBeside()
    {
        const QString jfr = sampleFile("*.jfr");
        const QString log = sampleFile("gc.log");
        const TracePtr flight = test::load({jfr});
        const TracePtr logged = test::load({log});
        const std::vector<TracePtr> together{test::load({log, jfr}), loadShifted({jfr, log}, -3s),
                                             test::load({test::recording("jvm-g1")})};
        for (const TracePtr& alone : {flight, logged}) {
            QVERIFY(!load::addBookmark(*alone, {longestPause(*alone), "alone"}));
            for (const TracePtr& trace : together)
                QVERIFY(marksLongestPause(*trace));
            QVERIFY(!load::removeBookmark(*together[1], load::readBookmarks(*together[1]).bookmarks.at(0)));
            QCOMPARE(load::readBookmarks(*alone).bookmarks, load::Bookmarks());
        }
        QVERIFY(!load::addBookmark(*together.back(), {longestPause(*together.back()), "together"}));
        QVERIFY(marksLongestPause(*logged));
        QVERIFY(marksLongestPause(*test::load({written("renamed", test::readFile(jfr))})));
    }

    void stayWithTheirHost()
    {
        const load::Bookmarks expected{bookmarkAt(hostOrigin + 1us, "one"),
                                       bookmarkAt(hostOrigin + 2us, "two and three")};
        QVERIFY(!load::addBookmark(*test::load({host(1)}), expected[0]));
        QVERIFY(!load::addBookmark(*test::load({host(2), host(3)}), expected[1]));
        QCOMPARE(bookmarksOf({host(2), host(1)}), expected);
        QCOMPARE(bookmarksOf({host(4)}), load::Bookmarks());
        const load::LoadRequest cached{.paths = {host(3)}};
        for (int opening = 0; opening < 2; ++opening)
            QCOMPARE(load::readBookmarks(**load::loadTrace(cached)).bookmarks, load::Bookmarks{expected[1]});
    }

    void opensVersion1Whole()
    {
        const QByteArray saved = test::readFile(test::sourcePath("tests/data/bookmarks-v1.json"));
        const load::Bookmarks expected{
            bookmarkAt(1700000000123456789ns, "Deploy \"blue\" begins"),
            {{timeFromNs(1700000001000000001), timeFromNs(1700000001212000003)}, "Längste Pause <b>"},
        };
        QCOMPARE(*load::parseFormat1Bookmarks("\xef\xbb\xbf" + QByteArray(saved).replace("\n", "\r\n")), expected);
        const QString old = fileInFormat1(uuid1, saved);
        const TracePtr trace = test::load({host(1)});
        {
            const test::FileSizeLimit fullDisk(0);
            QCOMPARE(load::readBookmarks(*trace).bookmarks, expected);
        }
        QCOMPARE(bookmarksOf({host(2), host(1)}), expected);
        QCOMPARE(bookmarksOf({host(2)}), load::Bookmarks());
        QVERIFY(!load::removeBookmark(*trace, expected[0]));
        QCOMPARE(load::readBookmarks(*trace).bookmarks, load::Bookmarks{expected[1]});
        QCOMPARE(test::readFile(old), saved);
    }

    void opensVersion2Whole()
    {
        test::writeFile(load::bookmarkFilePath(), test::readFile(test::sourcePath("tests/data/bookmarks-v2.json")));
        fileInFormat1(uuid1, format1(bookmarkAt(hostOrigin + 5us, "removed")));
        QCOMPARE(bookmarksOf({host(1)}), load::Bookmarks{bookmarkAt(hostOrigin + 1001ns, "Deploy \"blue\" begins")});
        QCOMPARE(bookmarksOf({written("gc.log", gcLog(1, 0, 10))}),
                 (load::Bookmarks{{{Time(2s), Time(3500ms)}, "Längste Pause <b>"}}));
        for (const char* file : {"*.jfr", "gc.log"})
            QVERIFY2(marksLongestPause(*test::load({sampleFile(file)})), file);
    }

    void carriesOverThoseOfSeveralHosts()
    {
        const load::Bookmarks expected{bookmarkAt(hostOrigin + 1us, "both")};
        fileInFormat1(uuid1 + '\n' + uuid2, format1(expected[0]));
        QCOMPARE(bookmarksOf({host(3), host(2), host(1)}), expected);
        QCOMPARE(bookmarksOf({host(2)}), expected);
    }

    void carriesOverThoseOfAJvm_data()
    {
        QTest::addColumn<QString>("pattern");
        // Where version 0.1 says that the file begins.
        QTest::addColumn<QByteArray>("begin");
        QTest::newRow("JFR") << "*.jfr" << QByteArray("1798896280943795335");
        QTest::newRow("log") << "gc.log" << QByteArray("1798896242632500000");
    }

    void carriesOverThoseOfAJvm()
    {
        QFETCH(QString, pattern);
        QFETCH(QByteArray, begin);
        const QString file = sampleFile(pattern);
        const TracePtr alone = test::load({file});
        fileInFormat1(begin + '\n' + QFileInfo(file).fileName().toUtf8(), format1({longestPause(*alone), "old"}));
        for (const TracePtr& first : {alone, loadShifted({file}, 1s), test::load({test::recording("jvm-g1")})}) {
            QFile::remove(load::bookmarkFilePath());
            QVERIFY(marksLongestPause(*first));
        }
        QVERIFY(marksLongestPause(*test::load({written("renamed", test::readFile(file))})));
    }

    void aNameThatLogsSharedGoesToOneAndIsOfferedToTheOthers()
    {
        const load::Bookmarks expected{bookmarkAt(8s, "whose?")};
        fileInFormat1("3000000\ngc.log", format1(expected[0]));
        const load::FoundBookmarks tooShort = load::readBookmarks(*test::load({written("c/gc.log", gcLog(3, 0, 4))}));
        QCOMPARE(bookmarksOf({written("a/gc.log", gcLog(1, 0, 10))}), expected);
        const load::FoundBookmarks later = load::readBookmarks(*test::load({written("b/gc.log", gcLog(2, 0, 10))}));
        for (const load::FoundBookmarks& other : {tooShort, later}) {
            QCOMPARE(other.bookmarks, load::Bookmarks());
            QCOMPARE(other.doubtful, expected);
        }
    }

    void oneWhoseNameIsGoneIsOffered()
    {
        const load::Bookmarks expected{bookmarkAt(25s, "before the rotation")};
        fileInFormat1("3000000\ngc.log", format1(expected[0]));
        const TracePtr rotated = test::load({written("renamed.log", gcLog(1, 20, 40))});
        QCOMPARE(load::readBookmarks(*rotated).bookmarks, load::Bookmarks());
        QCOMPARE(load::readBookmarks(*rotated).doubtful, expected);
        QCOMPARE(load::readBookmarks(*test::load({host(1)})).doubtful, load::Bookmarks());
        QVERIFY(!load::addBookmark(*rotated, expected[0]));
        QCOMPARE(load::readBookmarks(*rotated).doubtful, load::Bookmarks());
    }

    void aDamagedOldFileIsNamedAndHidesNoOthers()
    {
        const QString old = fileInFormat1(uuid1, "{");
        const TracePtr trace = test::load({host(1)});
        QVERIFY(!load::addBookmark(*trace, bookmarkAt(hostOrigin, "new")));
        QCOMPARE(load::readBookmarks(*trace).bookmarks.size(), 1);
        QVERIFY(load::readBookmarks(*trace).problems.value(0).contains(old));
    }

    void leavesAFileThatItCannotRead_data()
    {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("cause");
        QTest::newRow("newer") << QByteArray("{\"version\": 3, \"bookmarks\": []}") << "newer version";
        QTest::newRow("cut") << QByteArray("{\"version\": 2, \"bookmarks\": [{\"be") << "damaged";
        QTest::newRow("foreign") << QByteArray("[1]") << "not a bookmark file";
        QTest::newRow("bad entry") << QByteArray("{\"version\": 2, \"bookmarks\": [{\"note\": \"x\"}]}")
                                   << "bookmark 1";
        QTest::newRow("huge") << QByteArray(load::largestBookmarkFile + 1, ' ') << "larger than";
    }

    void leavesAFileThatItCannotRead()
    {
        QFETCH(QByteArray, content);
        QFETCH(QString, cause);
        const TracePtr trace = test::load({written("gc.log", gcLog(1, 0, 10))});
        test::writeFile(load::bookmarkFilePath(), content);
        const QString message = load::addBookmark(*trace, bookmarkAt(1s, "new")).value_or(Error()).message;
        QVERIFY2(message.contains(cause) && message.contains(load::bookmarkFilePath()), qPrintable(message));
        QCOMPARE(load::readBookmarks(*trace).problems, QStringList(message));
        QVERIFY(test::readFile(load::bookmarkFilePath()) == content);
    }

    void twoWritersLoseNothing()
    {
        constexpr int each = 10;
        const TracePtr trace = test::load({written("gc.log", gcLog(1, 0, 10))});
        const auto write = [&](const QString& note) {
            for (int i = 0; i < each; ++i)
                (void)load::addBookmark(*trace, bookmarkAt(i * 1s, note));
        };
        {
            const std::jthread other(write, "theirs");
            write("mine");
        }
        QCOMPARE(load::readBookmarks(*trace).bookmarks.size(), std::size_t{2} * each);
    }
};

STALLVIEW_TEST(BookmarksTest)

} // namespace stallview

#include "bookmarks_test.moc"
