#include "tests/support/random_schedule.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/support/trace_checks.h"

#include <QDirIterator>
#include <QTemporaryDir>

using namespace stallview;

/// Traces as they lie on people's disks.
class InputsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> m_folder;
    QString at(const QString& relative) const { return m_folder->filePath(relative); }

    static TracePtr chain()
    {
        static const TracePtr trace = test::load({test::recording("chain")});
        return trace;
    }

    void writeHost(const QString& relative, const test::CtfWriter::Options& options) const
    {
        test::CtfWriter writer(options);
        test::simulateSchedule(writer, {.cpus = options.cpus, .steps = 200}, options.session);
        writer.write(at(relative));
    }

    static QStringList listing(const QString& folder)
    {
        QStringList entries;
        for (QDirIterator each(folder, QDir::Files | QDir::Hidden, QDirIterator::Subdirectories); each.hasNext();)
            entries << each.next() + each.fileInfo().lastModified().toString(Qt::ISODateWithMs);
        entries.sort();
        return entries;
    }

private slots:
    void init() { m_folder = std::make_unique<QTemporaryDir>(); }

    void anUntidyFolderGivesTheSameTrace()
    {
        const QString kernel = at("my трассы/追踪 %1 | a/kernel");
        test::copyFolder(test::recording("chain") + "/kernel", kernel);
        test::writeFile(kernel + "/notes.txt", "remember this");
        test::writeFile(kernel + "/empty", "");
        test::writeFile(kernel + "/index/channel0_0.idx", "");
        QFile::remove(kernel + "/index/channel0_1.idx");
        QFile::copy(kernel + "/channel0_2", kernel + "/channel0_2 (copy)");
        QFile::rename(kernel + "/channel0_3", at(".elsewhere"));
        QFile::link(at(".elsewhere"), kernel + "/any name");
        QFile::link(at("my трассы"), kernel + "/loop");
        QFile::link(at("nowhere"), kernel + "/dangling");
        QFile::link(kernel, at("link"));
        const QStringList before = listing(m_folder->path());

        const TracePtr clean = chain();
        for (const QString& path :
             {m_folder->path(), kernel, kernel + "/metadata", kernel + "/channel0_0", at("link")}) {
            const TracePtr trace = test::load({path});
            QCOMPARE(test::firstDifference(*trace, *clean), QString());
            QCOMPARE(test::warningsOf(*trace), QString());
            QCOMPARE(trace->identity, clean->identity);
        }
        QCOMPARE(listing(m_folder->path()), before);
    }

    void aFileOfATraceHasTheTitleOfItsFolder()
    {
        writeHost("run/kernel", {});
        for (const char* path : {"run", "run/kernel", "run/kernel/metadata", "run/kernel/channel0_0"})
            QCOMPARE(test::load({at(path)})->title, "run");
    }

    void theIdentityNeverChanges()
    {
        writeHost("a", {});
        // The start of the SHA-256 of "{01010101-0101-0101-0101-010101010101}". Users' bookmarks are filed under it.
        QCOMPARE(test::load({at("a")})->identity, "6914964d19e5e36fca2a318bd4818828");
    }

    void namesWhatIsWrong()
    {
        QDir().mkpath(at("empty"));
        test::writeFile(at("other/notes.txt"), "hello");
        for (const char* name : {"no-metadata", "bad-metadata", "no-streams"})
            test::copyFolder(test::recording("sched-only") + "/kernel", at(name));
        QFile::remove(at("no-metadata/metadata"));
        test::writeFile(at("bad-metadata/metadata"), "\x01\x02 rubbish and more");
        for (int cpu = 0; cpu < 4; ++cpu)
            QFile::resize(at("no-streams/channel0_" + QString::number(cpu)), 0);

        const std::map<QString, QString> causes{
            {"missing", "no such file"},         {"empty", "is empty"},
            {"other", "no trace here"},          {"other/notes.txt", "not an LTTng trace"},
            {"no-metadata", "no metadata file"}, {"bad-metadata", "not usable as CTF metadata"},
            {"no-streams", "holds no events"}};
        for (const auto& [name, cause] : causes) {
            const QString message = test::failureOf({at(name)});
            QVERIFY2(message.startsWith(at(name)) && message.contains(cause) && !message.contains('\n'),
                     qPrintable(message));
        }
    }

    void unrelatedRecordingsAreNeverBlended()
    {
        test::copyFolder(test::recording("chain"), at("chain"));
        test::copyFolder(test::recording("rotated"), at("rotated"));
        const Result<TracePtr> both = load::loadTrace({{m_folder->path()}});
        QVERIFY(!both);
        QCOMPARE(both.error().choices, QStringList({at("chain"), at("rotated")}));
        QVERIFY(test::failureOf({at("chain"), at("rotated")}).contains("unrelated"));
    }

    void hostsOpenTogether()
    {
        writeHost("a/alpha", {.cpus = 2, .host = "alpha", .session = 1});
        writeHost("a/beta", {.cpus = 3, .host = "beta", .session = 2});
        const TracePtr both = test::load({at("a")});
        QCOMPARE(both->hosts, QStringList({"alpha", "beta"}));
        QCOMPARE(both->cpuName(CpuId{4}), "beta CPU 2");
        QCOMPARE(test::firstInconsistency(*both), QString());
        const TracePtr beta = test::load({at("a/beta")});
        for (const ThreadId id : both->threadsWithTid(Tid{100})) {
            if (both->thread(id).host == HostId{1})
                QVERIFY(both->thread(id).states.totals(beta->extent) == beta->threads[0].states.totals(beta->extent));
        }
        QCOMPARE(both->threadsWithTid(Tid{100}).size(), 2U);

        writeHost("a/later", {.host = "gamma", .session = 3, .origin = timeFromNs(1'800'000'000'000'000'000)});
        QVERIFY(test::failureOf({at("a")}).contains("unrelated"));
        QCOMPARE(test::load({at("a/alpha"), at("a/later")})->hosts.size(), 2);
    }

    void aMissingChunkIsAGap()
    {
        test::copyFolder(test::recording("rotated"), at("r"));
        QVERIFY(test::load({at("r")})->cpus[0].gaps.empty());
        const QDir chunks(at("r/archives"));
        QDir(chunks.filePath(chunks.entryList({"*-1"}).at(0))).removeRecursively();
        const TracePtr trace = test::load({at("r")});
        QVERIFY(test::warningsOf(*trace).contains("files that are not here"));
        for (const Cpu& cpu : trace->cpus)
            QVERIFY(cpu.states.totals(trace->extent)[State::Unknown] > 2s);
    }

    void aGrowingTraceIsReadAnew()
    {
        test::copyFolder(test::recording("lossy"), at("t"));
        const QByteArray whole = test::readFile(at("t/kernel/channel0_0"));
        QFile::resize(at("t/kernel/channel0_0"), whole.size() / 2 + 100);
        const TracePtr early = *load::loadTrace({{at("t")}});
        test::writeFile(at("t/kernel/channel0_0"), whole);
        const TracePtr late = *load::loadTrace({{at("t")}});
        QVERIFY(early->events < late->events);
        QCOMPARE(late->events, 18'024U);
        QCOMPARE(early->identity, late->identity);
    }

    void archivesOpen_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QStringList>("how");
        QTest::newRow("tar.gz") << "t.tar.gz" << QStringList{"czf"};
        QTest::newRow("tar.xz") << "t.tar.xz" << QStringList{"cJf"};
        QTest::newRow("zip") << "t.zip" << QStringList{"cf", "--format=zip"};
    }

    void archivesOpen()
    {
        QFETCH(QString, name);
        QFETCH(QStringList, how);
        how.insert(1, at(name));
        QCOMPARE(test::runProgram("cmake", QStringList{"-E", "chdir", test::recording("chain"), "cmake", "-E", "tar"} +
                                               how + QStringList{"."})
                     .status,
                 0);
        const TracePtr trace = test::load({at(name)});
        QCOMPARE(test::firstDifference(*trace, *chain()), QString());
        QCOMPARE(test::load({at(name + "/kernel")})->events, trace->events);

        QFile::resize(at(name), 60);
        QVERIFY2(test::failureOf({at(name)}).startsWith(at(name)), qPrintable(test::failureOf({at(name)})));
    }

    void aCompressedLogOpens()
    {
        QDir().mkpath(at("logs"));
        QFile::copy(test::recording("jvm-g1") + "/gc.log", at("logs/gc.log"));
        const TimeRange span = test::load({at("logs")})->extent;
        QCOMPARE(test::runProgram("gzip", {at("logs/gc.log")}).status, 0);
        QVERIFY(test::load({at("logs/gc.log.gz")})->extent == span);
        QVERIFY(test::load({at("logs")})->extent == span);
    }

    void aSignalLeavesNothingUnpacked()
    {
        QDir().mkpath(at("tmp"));
        // The output is far more than a pipe holds, so the program is still there when its reader leaves.
        const QString line = R"("$0" states --cpu 0 "$1" | head -n 1)";
        const test::ProgramResult result =
            test::runProgram("env",
                             {"--default-signal=PIPE", "sh", "-c", line, test::stallviewProgram(),
                              test::sourcePath("resources/jvm-g1.tar.xz")},
                             {"TMPDIR=" + at("tmp")});
        QVERIFY(result.out.contains("State"));
        QCOMPARE(result.err, QByteArray());
        QVERIFY(QDir(at("tmp")).isEmpty());
    }

    void anArchiveWritesOnlyInItsOwnFolder()
    {
        test::copyFolder(test::recording("sched-only"), at("in/trace"));
        QDir().mkpath(at("outside"));
        QDir().mkpath(at("tmp"));
        QFile::link(at("outside"), at("in/link"));
        for (const char* name : {"up", "absolute", "through"})
            test::writeFile(at("in/") + name, "x");
        const QString renaming =
            "s,^up,../../../outside/up,;s,^absolute," + at("outside/absolute") + ",;s,^through,link/through,";
        QCOMPARE(test::runProgram("tar", {"-cPf", at("a.tar"), "-C", at("in"), "--transform", renaming, "link", "up",
                                          "absolute", "through", "trace"})
                     .status,
                 0);

        const test::ProgramResult result =
            test::runStallview({"info", "--format", "json", at("a.tar")}, {"TMPDIR=" + at("tmp")});
        QCOMPARE(result.json()["events"].toInt(), 633);
        QVERIFY(QDir(at("outside")).isEmpty());
        QVERIFY(QDir(at("tmp")).isEmpty());
    }
};

STALLVIEW_TEST(InputsTest)
#include "inputs_test.moc"
