#include "core/load/inputs.h"
#include "core/load/state_cache.h"
#include "core/model/jvm.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/support/trace_checks.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonObject>
#include <QTemporaryDir>

#include <sys/fsuid.h>
#include <unistd.h>

using namespace stallview;

/// Every file that looks like input is read, or named in a warning.
class SkippedFilesTest : public QObject {
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> m_folder;
    QString at(const QString& relative) const { return m_folder->filePath(relative); }

    /// Three pauses, a second apart.
    static QByteArray logFrom(int firstId)
    {
        QByteArray log;
        for (int id = firstId; id < firstId + 3; ++id)
            log += QStringLiteral("[%1.500s][info][gc] GC(%1) Pause Young (Normal) (G1 Evacuation Pause) 24M->4M(256M) "
                                  "5.000ms\n")
                       .arg(id)
                       .toUtf8();
        return log;
    }

    /// Runs in the test's folder, with the program as $0.
    test::ProgramResult shell(const QString& line, QStringList environment = {}) const
    {
        QDir().mkpath(at(".tmp"));
        return test::runProgram("bash", {"-c", "cd \"$1\" && " + line, test::stallviewProgram(), m_folder->path()},
                                environment << "TMPDIR=" + at(".tmp"));
    }

    /// Loads while the file is closed to us, without changing the file. Root may read anything, so it steps down.
    Result<TracePtr> loadAsStranger(const QString& path) const
    {
        constexpr uid_t nobody = 65534;
        shell("chmod go+rx .");
        setfsuid(nobody);
        Result<TracePtr> trace = load::loadTrace({.paths = {path}, .useCache = false});
        setfsuid(getuid());
        return trace;
    }

private slots:
    void init() { m_folder = std::make_unique<QTemporaryDir>(); }
    /// Qt cannot remove a name that is not UTF-8.
    void cleanup() { shell("rm -rf caf*"); }

    void aCompressedRotatedLogJoinsItsJvm_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("packing");
        for (const char* tool : {"gzip", "xz", "bzip2", "zstd -q --rm", "lz4 -qm --rm"})
            QTest::newRow(tool) << "gc.log" << tool + QStringLiteral(" gc.log.0");
        QTest::newRow("zip") << "gc.log"
                             << "cmake -E tar cf gc.log.0.zip --format=zip gc.log.0 && rm gc.log.0";
        QTest::newRow("tar") << "gc.log"
                             << "tar czf gc.log.0.tar.gz gc.log.0 --remove-files";
        QTest::newRow("tar in the name") << "app.target.gc.log"
                                         << "gzip app.target.gc.log.0";
        QTest::newRow("no telling name") << "out"
                                         << "gzip out.0 && mv out.0.gz out.0";
    }

    void aCompressedRotatedLogJoinsItsJvm()
    {
        QFETCH(QString, name);
        QFETCH(QString, packing);
        test::writeFile(at(name + ".0"), logFrom(0));
        test::writeFile(at(name), logFrom(3));
        const int status = shell(packing).status;
        if (status == 127)
            QSKIP("The compressor is not installed");
        QCOMPARE(status, 0);
        const TracePtr trace = test::load({m_folder->path()});
        QCOMPARE(test::warningsOf(*trace), QString());
        QCOMPARE(trace->jvms.size(), 1U);
        QCOMPARE(trace->jvms[0]->pauses.size(), 6U);
    }

    void aCompressedLogCountsAsLyingInItsFolder()
    {
        test::writeFile(at("pod/gc.log.0"), logFrom(0));
        QCOMPARE(shell("gzip pod/gc.log.0 && tar cf pods.tar pod").status, 0);
        for (const QString& path : {at("pod"), at("pod/gc.log.0.gz")}) {
            const Result<load::Inputs> inputs = load::findInputs({path}, {});
            QCOMPARE(inputs->nameIfUnpacked(inputs->jvmFiles.at(0)), at("pod/gc.log.0"));
        }
        QCOMPARE(test::load({at("pods.tar")})->jvms.size(), 1U);
    }

    void whatIsNotReadIsNamed_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("making");
        QTest::addColumn<QString>("cause");
        const auto add = [](const char* name, const char* making, const char* cause) {
            QTest::newRow(name) << name << making << cause;
        };
        add("b.gz", R"(printf 'PERFILE2h\0\0\0' | gzip > b.gz)", "Unpack it");
        add("f", R"(printf '  sh    12 [001]  5.000001: sched:sched_waking: pid=3\n' > f)", "perf script");
        add("g", R"(printf '\n\x02\x50\x01\n\x82\x80\x80\0\x50\x01\n\x02\x50\x01' > g)", "Perfetto");
        add("gc.log.1", "echo hello > gc.log.1", "named like a GC log");
        add("gc.log.2.gz", "gzip < gc.log | head -c 40 > gc.log.2.gz", "archive");
        add("gc.log.3", "ln -s nowhere gc.log.3", "leads nowhere");
        add("old.tgz", "echo x > x && tar czf old.tgz gc.log x", "Unpack it");
        add("s_0.gz", R"(printf '\xc1\x1f\xfc\xc1' | gzip > s_0.gz)", "compressed stream");
    }

    void whatIsNotReadIsNamed()
    {
        QFETCH(QString, name);
        QFETCH(QString, making);
        QFETCH(QString, cause);
        test::writeFile(at("gc.log"), logFrom(0));
        QCOMPARE(shell(making).status, 0);
        const QString warnings = test::warningsOf(*test::load({m_folder->path()}));
        QVERIFY2(warnings.startsWith(at(name) + ": ") && warnings.contains(cause), qPrintable(warnings));
        QFile::remove(at("gc.log"));
        const QString error = test::failureOf({m_folder->path()});
        QVERIFY2(error.contains(cause) || error.contains("only archives"), qPrintable(error));
    }

    void otherFilesAreNotWorthAWord()
    {
        test::writeFile(at("gc.log"), logFrom(0));
        test::writeFile(at("gcc.log"), "\n\n\nwarning: unused variable\n");
        QCOMPARE(shell("gzip -k gcc.log && cmake -E tar cf app.jar --format=zip gcc.log").status, 0);
        QCOMPARE(test::warningsOf(*test::load({m_folder->path()})), QString());
    }

    void aNoteThatQuotesALogIsNoLog_data()
    {
        QTest::addColumn<QByteArray>("quotes");
        const QByteArray line = logFrom(1).split('\n').front() + '\n';
        const QByteArray message = line.mid(line.indexOf("GC("));
        QTest::newRow("labelled") << "gc.log: " + message;
        QTest::newRow("without decorators") << "```\n" + message + "```\n";
        QTest::newRow("shortened") << line.left(line.indexOf("(Normal)")) + "... 5 ms\n";
        QTest::newRow("picked") << logFrom(0) + logFrom(40);
        QTest::newRow("JDK 8") << QByteArray("1.000: [GC (Allocation Failure) ...\n");
    }

    void aNoteThatQuotesALogIsNoLog()
    {
        QFETCH(QByteArray, quotes);
        const QByteArray note = "Monday's run\nThese were the worst:\n" + quotes + "Ask Ada why.\n";
        test::writeFile(at("run/gc.log"), logFrom(0));
        for (const char* name : {"run/notes.txt", "run/older/README", "alone/notes.txt"})
            test::writeFile(at(name), note);
        QCOMPARE(shell("gzip run/older/README").status, 0);
        const auto filesIn = [](const QStringList& paths) { return load::findInputs(paths, {})->jvmFiles; };
        QCOMPARE(filesIn({at("run")}), QStringList{at("run/gc.log")});
        QCOMPARE(test::warningsOf(*test::load({at("run")})), QString());

        QCOMPARE(filesIn({at("run"), at("run/notes.txt")}), QStringList({at("run/gc.log"), at("run/notes.txt")}));
        QCOMPARE(filesIn({at("alone")}), QStringList{at("alone/notes.txt")});
        test::writeFile(at("run/gc.log.1"), note);
        QCOMPARE(filesIn({at("run")}).size(), 2);
    }

    void aLogAmongAProgramsOutputIsNoNote_data()
    {
        QTest::addColumn<QByteArray>("lines");
        QTest::newRow("a few pauses") << logFrom(70);
        QTest::newRow("one is damaged") << logFrom(70).replace("GC(71) Pause Young", "GC(71) Pa");
        QTest::newRow("only its start") << QByteArray("[0.003s][info][gc] Using G1\n");
        QTest::newRow("no decorators") << QByteArray("Using G1\nGC(0) Pause Full (System.gc()) 9M->1M(64M) 5.000ms\n");
        QTest::newRow("JDK 8 without stamps") << QByteArray("[GC (System.gc())  9K->3K(200K), 0.0020000 secs]\n");
        QTest::newRow("many that cannot be read")
            << QByteArray("x: GC(1) Pause Young 9M->1M(64M) 5.000ms\n").repeated(21);
    }

    void aLogAmongAProgramsOutputIsNoNote()
    {
        QFETCH(QByteArray, lines);
        const QByteArray output = QByteArray("served a request\n").repeated(50);
        test::writeFile(at("gc.log"), logFrom(0));
        test::writeFile(at("stdout.txt"), output + lines + output);
        QCOMPARE(load::findInputs({m_folder->path()}, {})->jvmFiles, QStringList({at("gc.log"), at("stdout.txt")}));
    }

    void anUnreadableLogIsNamed()
    {
        test::writeFile(at("out"), logFrom(3));
        test::writeFile(at("out.0"), logFrom(0));
        QCOMPARE(shell("chmod 644 out && chmod 0 out.0").status, 0);
        const Result<TracePtr> trace = loadAsStranger(m_folder->path());
        QVERIFY(trace);
        QVERIFY(test::warningsOf(**trace).startsWith(at("out.0") + ": cannot be read (Permission denied)"));
    }

    void pipesAreRead_data()
    {
        QTest::addColumn<QString>("line");
        QTest::newRow("standard input") << R"(cat gc.log | "$0" info --format json -)";
        QTest::newRow("redirected") << R"("$0" info --format json - < gc.log)";
        QTest::newRow("compressed") << R"(gzip < gc.log | "$0" info --format json -)";
        QTest::newRow("/dev/stdin") << R"(cat gc.log | "$0" info --format json /dev/stdin)";
        QTest::newRow("substitution") << R"("$0" info --format json <(cat gc.log))";
    }

    void pipesAreRead()
    {
        QFETCH(QString, line);
        test::writeFile(at("gc.log"), logFrom(0));
        const test::ProgramResult result = shell(line);
        QCOMPARE(result.err, QByteArray());
        const QJsonObject info = result.json().object();
        QVERIFY2(info["jvm_contents"][0].toString().contains("3 GC pauses"), result.out);
        QVERIFY(info["lost_events"].isNull());
        QVERIFY(QDir(at(".tmp")).isEmpty());
    }

    void anEmptyOrForeignPipeIsNamed()
    {
        QVERIFY(shell(R"(true | "$0" gc -)").err.startsWith("stallview: standard input: nothing came"));
        QVERIFY(shell(R"(echo hello | "$0" gc -)").err.startsWith("stallview: standard input: not an LTTng"));
    }

    void aJvmAloneSaysWhatItHolds()
    {
        test::writeFile(at("gc.log"), logFrom(0));
        const QByteArray text = shell(R"("$0" info gc.log)").out;
        QVERIFY2(text.contains("3 GC pauses") && !text.contains("Events") && !text.contains("Lost"), text);
    }

    void oddNamesOpen_data()
    {
        QTest::addColumn<QString>("line");
        const QString info = R"( && "$0" info --format json )";
        QTest::newRow("colon") << "mv t :t" + info + ":t";
        QTest::newRow("Latin-1") << R"(mv t $'caf\xe9')" + info + R"($'caf\xe9/kernel')";
        QTest::newRow("Latin-1 below") << R"(mv t $'caf\xe9')" + info + ".";
        QTest::newRow("Latin-1 above") << R"(mv t $'caf\xe9' && cd $'caf\xe9')" + info + "kernel";
        QTest::newRow("UTF-8 in a zip") << "mv t trâce && LC_ALL=C.UTF-8 cmake -E tar cf t.zip --format=zip trâce" +
                                               info + "t.zip";
    }

    void oddNamesOpen()
    {
        QFETCH(QString, line);
        test::copyFolder(test::recording("sched-only"), at("t"));
        const test::ProgramResult result = shell(line, {"LC_ALL=C"});
        QVERIFY2(result.json()["events"].toInt() == 633, result.err);
        QVERIFY(result.json()["warnings"].toArray().isEmpty());
        QVERIFY(QDir(at(".tmp")).isEmpty());
        QCOMPARE(shell("test -s */kernel/metadata").status, 0);
    }

    void aFolderWithAnArchiveLeavesOneCacheEntry()
    {
        test::copyFolder(test::recording("with-ust"), at("t"));
        QCOMPARE(shell("tar cf ust.tar -C t ust").status, 0);
        const QStringList before = QDir(load::StateCache::folder()).entryList({"*.states"});
        for (int opening = 0; opening < 2; ++opening) {
            QVERIFY(load::loadTrace({{at("t/kernel"), at("ust.tar")}}));
            QCOMPARE(QDir(load::StateCache::folder()).entryList({"*.states"}).size(), before.size() + 1);
        }
    }
};

STALLVIEW_TEST(SkippedFilesTest)
#include "skipped_files_test.moc"
