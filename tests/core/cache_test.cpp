#include "core/load/state_cache.h"
#include "tests/support/file_size_limit.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/support/trace_checks.h"

#include <QDir>
#include <QScopeGuard>

#include <random>
#include <thread>

using namespace stallview;

class CacheTest : public QObject {
    Q_OBJECT

    static QFileInfoList entries() { return QDir(load::StateCache::folder()).entryInfoList({"*.states"}, QDir::Files); }

    /// Also tells whether the trace had to be decoded.
    static std::pair<TracePtr, bool> open(const QString& name)
    {
        bool isDecoded = false;
        const TracePtr trace =
            *load::loadTrace({{test::recording(name)}}, {.progress = [&](double) { isDecoded = true; }});
        return {trace, isDecoded};
    }

private slots:
    void init() { QDir(load::StateCache::folder()).removeRecursively(); }

    void aCachedTraceEqualsAFreshOne_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"chain", "lossy", "with-ust", "jvm-g1", "snapshot"})
            QTest::newRow(name) << name;
    }

    void aCachedTraceEqualsAFreshOne()
    {
        QFETCH(QString, name);
        const TracePtr fresh = test::load({test::recording(name)});
        QVERIFY(!QDir(load::StateCache::folder()).exists());
        QVERIFY(open(name).second);
        const auto [cached, isDecoded] = open(name);
        QVERIFY(!isDecoded);
        QCOMPARE(test::firstDifference(*cached, *fresh), QString());
        QVERIFY(cached->diagnostics == fresh->diagnostics);
        QCOMPARE(cached->identity, fresh->identity);
        QCOMPARE(cached->jvms.size(), fresh->jvms.size());

        for (const QFileInfo& file : QDir(load::StateCache::folder()).entryInfoList(QDir::AllEntries | QDir::NoDotDot))
            QVERIFY(!file.permission(QFile::ReadGroup) && !file.permission(QFile::ReadOther));
    }

    void aDamagedEntryIsRebuilt()
    {
        const TracePtr fresh = test::load({test::recording("chain")});
        open("chain");
        const QString path = entries().at(0).filePath();
        std::mt19937 random(1);
        for (int round = 0; round < 12; ++round) {
            QByteArray bytes = test::readFile(path);
            const qsizetype at = round == 0  ? 0
                                 : round < 5 ? bytes.size() - 8 * round
                                             : qsizetype(random() % bytes.size());
            if (round % 3 == 2)
                bytes.truncate(at);
            else
                bytes[at] = char(bytes[at] ^ 4);
            test::writeFile(path, bytes);
            const auto [trace, isDecoded] = open("chain");
            QVERIFY(isDecoded);
            QCOMPARE(test::firstDifference(*trace, *fresh), QString());
        }
    }

    void theLeastRecentlyUsedGoFirst()
    {
        qputenv("STALLVIEW_CACHE_MB", "1");
        const auto restore = qScopeGuard([] { qunsetenv("STALLVIEW_CACHE_MB"); });
        for (const char* name : {"chain", "lossy", "chain-ctf2", "tid-reuse", "jvm-g1"}) {
            open(name);
            qint64 bytes = 0;
            for (const QFileInfo& entry : entries())
                bytes += entry.size();
            QVERIFY(bytes > 0 && bytes <= 1 << 20);
        }
        QVERIFY(!open("tid-reuse").second);
        QVERIFY(open("chain").second);
    }

    void twoInstancesShareIt()
    {
        std::array<TracePtr, 3> traces;
        {
            std::vector<std::jthread> loaders;
            loaders.reserve(traces.size());
            for (TracePtr& trace : traces)
                loaders.emplace_back([&trace] { trace = open("rotated").first; });
        }
        const auto [cached, isDecoded] = open("rotated");
        QVERIFY(!isDecoded);
        QDir(load::StateCache::folder()).removeRecursively();
        for (const TracePtr& trace : traces)
            QCOMPARE(test::firstDifference(*trace, *cached), QString());
    }

    void aFullDiskCostsOnlyTheCache()
    {
        const TracePtr fresh = test::load({test::recording("rotated")});
        std::optional<test::FileSizeLimit> limit(std::in_place, 700'000);
        const TracePtr trace = open("rotated").first;
        limit.reset();
        QCOMPARE(test::firstDifference(*trace, *fresh), QString());
        QVERIFY(QDir(load::StateCache::folder()).isEmpty());
    }

    void noCacheFolderCostsOnlyTheCache()
    {
        const test::ProgramResult result =
            test::runStallview({"info", "--format", "json", test::recording("chain")}, {"XDG_CACHE_HOME=/proc/none"});
        QCOMPARE(result.err, QByteArray());
        QCOMPARE(result.json()["events"].toInt(), 15'764);
    }

    void noTemporaryFolderIsNamed()
    {
        const test::ProgramResult result =
            test::runStallview({"info", "--no-cache", test::recording("chain")}, {"TMPDIR=/proc"});
        QVERIFY(result.out.isEmpty());
        QVERIFY(result.err.contains("Cannot create a folder in /proc. Set TMPDIR"));
    }
};

STALLVIEW_TEST(CacheTest)
#include "cache_test.moc"
