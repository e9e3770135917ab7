#include "tests/support/event_helpers.h"
#include "tests/support/numbered_trace.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/support/trace_checks.h"

#include <QDir>

namespace stallview::test {

class ArchiveCacheTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_home;
    QString m_archive = m_home.filePath("trace.tar");

    void pack(int events)
    {
        writeNumberedTrace(m_home.filePath("trace/kernel"), events);
        QCOMPARE(runProgram("tar", {"-cf", m_archive, "-C", m_home.path(), "trace"}).status, 0);
    }

    /// Only decoding reports progress.
    static bool wasDecoded(const QStringList& paths, TracePtr& trace)
    {
        bool hasProgressed = false;
        trace = *load::loadTrace({paths}, {.progress = [&](double) { hasProgressed = true; }});
        return hasProgressed;
    }

    static qsizetype unpackedFolders() { return QDir::temp().entryList({"stallview-archive*"}).size(); }

private slots:
    void initTestCase()
    {
        QVERIFY(QDir().mkdir(m_home.filePath("temp")));
        qputenv("TMPDIR", QFile::encodeName(m_home.filePath("temp")));
    }

    void cleanupTestCase() { qunsetenv("TMPDIR"); }

    void unpacksOnlyOnceEventsAreAskedFor()
    {
        pack(5000);
        TracePtr trace;
        QVERIFY(wasDecoded({m_archive}, trace));
        QVERIFY(!wasDecoded({m_archive}, trace));
        QCOMPARE(unpackedFolders(), 0);
        QCOMPARE(firstDifference(*trace, *load({m_archive})), "");
        QCOMPARE(eventsOf(readerOf(trace), {wholeOf(*trace)}).size(), 5000);
        QCOMPARE(unpackedFolders(), 1);

        QVERIFY(!wasDecoded({m_archive}, trace));
        pack(6000);
        QVERIFY(!load::EventReader::open(trace));
        QVERIFY(wasDecoded({m_archive}, trace));
        QCOMPARE(trace->events, 6000);
    }

    void readsOnlyTheJvmFilesAgain()
    {
        writeFile(m_home.filePath("trace/gc.log"), readFile(sourcePath("tests/data/jvm/jdk8-cms.log")));
        pack(5000);
        TracePtr trace;
        QVERIFY(wasDecoded({m_archive}, trace));
        QVERIFY(!wasDecoded({m_archive}, trace));
        QCOMPARE(trace->jvms.size(), 1);
        QCOMPARE(eventsOf(readerOf(trace), {wholeOf(*trace)}).size(), 5000);
    }
};

STALLVIEW_TEST(ArchiveCacheTest)

} // namespace stallview::test

#include "archive_cache_test.moc"
