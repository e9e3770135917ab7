#include "core/load/bookmarks.h"

#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <thread>

namespace stallview {
namespace {

Bookmark bookmarkAt(std::int64_t ns, const QString& note)
{
    return {{timeFromNs(ns), timeFromNs(ns)}, note};
}

} // namespace

class BookmarksTest : public QObject {
    Q_OBJECT

private slots:
    void opensVersion1Whole()
    {
        const QByteArray saved = test::readFile(test::sourcePath("tests/data/bookmarks-v1.json"));
        const Bookmarks expected{
            bookmarkAt(1700000000123456789, "Deploy \"blue\" begins"),
            {{timeFromNs(1700000001000000001), timeFromNs(1700000001212000003)}, "Längste Pause <b>"},
        };
        for (const QByteArray& bytes :
             {saved, "\xef\xbb\xbf" + QByteArray(saved).replace("\n", "\r\n"), serializeBookmarks(expected)}) {
            const Result<Bookmarks> read = parseBookmarks(bytes);
            QVERIFY(read);
            QCOMPARE(*read, expected);
        }
    }

    void addsInTimeOrderAndRemoves()
    {
        const BookmarkFile file("ordered");
        QVERIFY(file.read()->empty());
        QVERIFY(file.add(bookmarkAt(9, "late")));
        QVERIFY(file.add(bookmarkAt(2, "early")));
        QCOMPARE(*file.read(), (Bookmarks{bookmarkAt(2, "early"), bookmarkAt(9, "late")}));
        QVERIFY(file.remove(bookmarkAt(2, "early")));
        QCOMPARE(*file.read(), Bookmarks{bookmarkAt(9, "late")});
        QVERIFY(BookmarkFile("another").read()->empty());
    }

    void leavesAFileThatItCannotRead_data()
    {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("cause");
        QTest::newRow("newer") << QByteArray("{\"version\": 2, \"bookmarks\": []}") << "newer version";
        QTest::newRow("cut") << QByteArray("{\"version\": 1, \"bookmarks\": [{\"be") << "damaged";
        QTest::newRow("foreign") << QByteArray("[1]") << "not a bookmark file";
        QTest::newRow("bad entry") << QByteArray("{\"version\": 1, \"bookmarks\": [{\"note\": \"x\"}]}")
                                   << "bookmark 1";
        QTest::newRow("huge") << QByteArray(largestBookmarkFile + 1, ' ') << "larger than";
    }

    void leavesAFileThatItCannotRead()
    {
        QFETCH(QByteArray, content);
        QFETCH(QString, cause);
        const BookmarkFile file("unreadable");
        test::writeFile(file.path(), content);
        const Result<Bookmarks> added = file.add(bookmarkAt(1, "new"));
        QVERIFY(!added);
        QVERIFY2(added.error().message.contains(cause), qPrintable(added.error().message));
        QVERIFY(added.error().message.contains(file.path()));
        QVERIFY(test::readFile(file.path()) == content);
    }

    void twoWritersLoseNothing()
    {
        constexpr int each = 10;
        const auto write = [](const QString& note) {
            for (int i = 0; i < each; ++i)
                (void)BookmarkFile("shared").add(bookmarkAt(i, note));
        };
        {
            const std::jthread other(write, "theirs");
            write("mine");
        }
        QCOMPARE(BookmarkFile("shared").read()->size(), std::size_t{2} * each);
    }
};

STALLVIEW_TEST(BookmarksTest)

} // namespace stallview

#include "bookmarks_test.moc"
