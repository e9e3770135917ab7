#include "core/jvm/jfr/file.h"
#include "core/jvm/jfr/reader.h"
#include "core/model/jvm.h"
#include "core/record/jfr_repository.h"
#include "core/record/snapshot_trim.h"
#include "core/record/stall_watch.h"
#include "core/tracepoints/open_files.h"
#include "tests/cli/mock_tracers.h"
#include "tests/support/test_registry.h"

#include <QDirIterator>
#include <QStandardPaths>

#include <csignal>
#include <random>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace stallview;
using namespace stallview::test;

namespace {

class FlightRecorderTest : public QObject {
    Q_OBJECT

    std::unique_ptr<MockTracers> m_mocks;
    /// One for all tests, since starting it takes longest.
    QProcess m_jvm;
    QTemporaryDir m_jvmFolder;

    QStringList savedFolders() const
    {
        return QDir(m_mocks->path("out")).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
    }

    QString jvmPid() const { return QString::number(m_jvm.processId()); }

    /// Returns how many recordings the JVM has after doing that.
    int ask(const QByteArray& words)
    {
        m_jvm.write(words + '\n');
        const QByteArray answer = words.split(' ').first() + " recordings=";
        const bool hasAnswered = !awaitText(m_jvm, QProcess::StandardOutput, answer).isEmpty() &&
                                 !awaitText(m_jvm, QProcess::StandardOutput, "\n").isEmpty();
        const QByteArray said = m_jvm.readAll().trimmed();
        return hasAnswered ? said.mid(said.lastIndexOf('=') + 1).toInt() : -1;
    }

    static bool isKeeping(QProcess& recorder)
    {
        return !awaitText(recorder, QProcess::StandardError, "keeping the last").isEmpty();
    }

    static QString firstFile(const QString& folder, const QString& pattern)
    {
        return QDirIterator(folder, {pattern}, QDir::Files, QDirIterator::Subdirectories).next();
    }

private slots:
    void initTestCase()
    {
        if (!QStandardPaths::findExecutable("java").isEmpty()) {
            m_jvm.start("env", {"TOKEN=hunter2-variable", "java", "-Dkey=hunter2-property", "-Xmn256m", "-Xmx512m",
                                "-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + m_jvmFolder.path(),
                                "-Xlog:safepoint:file=" + m_jvmFolder.filePath("safepoints"),
                                sourcePath("tests/data/jvm/Stalls.java"), "hunter2-argument"});
        }
    }

    void cleanupTestCase()
    {
        m_jvm.closeWriteChannel();
        m_jvm.waitForFinished();
    }

    void init() { m_mocks = std::make_unique<MockTracers>(); }
    void cleanup() { QTRY_VERIFY_WITH_TIMEOUT(m_mocks->isAsBefore(), 30'000); }

    void findsTheReadersStopsHoweverTheFlushesFall()
    {
        QFile file(firstFile(unpacked(sourcePath("resources/jvm-g1.tar.xz")), "*.jfr"));
        QVERIFY(file.open(QIODevice::ReadOnly));
        constexpr Duration limit = 2ms;
        std::vector<Duration> expected;
        const jvm::JvmReading reading = jvm::readJfr(file);
        const std::vector<JvmStop>& stops = reading.recordings.at(0).jvm.stops;
        // The last one ends the recording, which therefore lacks its end.
        for (const JvmStop& stop : std::span(stops).first(stops.size() - 1)) {
            if (stop.range.length() > limit)
                expected.push_back(stop.range.length());
        }
        QVERIFY(expected.size() > 5);

        record::StallWatch watch({*record::Trigger::parse("stop > 2ms"), *record::Trigger::parse("no.Such")});
        std::vector<Duration> found;
        std::mt19937 random(17);
        jvm::JfrFile chunks(file);
        for (std::size_t offset = 0; const std::optional<jvm::JfrHeader> header = chunks.headerAt(offset);) {
            const jvm::FileBytes bytes = chunks.readChunk(offset, *header);
            // A flush brings the types along with the first events.
            const auto afterRecord = [&](std::size_t at) { return at + jvm::JfrCursor(bytes.subspan(at)).varint(); };
            const auto read = [&](std::size_t from, std::size_t to) {
                for (const record::CaughtStall& stall :
                     watch.read({bytes.data() + from, qsizetype(to - from)}, *header))
                    found.push_back(stall.range.length());
            };
            read(header->metadata, afterRecord(header->metadata));
            for (std::size_t from = jvm::JfrHeader::size, to = from; from < bytes.size(); from = to) {
                for (auto records = 1 + random() % 400; records > 0 && to < bytes.size(); --records)
                    to = afterRecord(to);
                read(from, to);
            }
            offset += bytes.size();
        }
        std::ranges::sort(expected);
        std::ranges::sort(found);
        QVERIFY(
            std::ranges::equal(found, expected, [](Duration a, Duration b) { return std::chrono::abs(a - b) < 3ns; }));
        QCOMPARE(watch.undeclaredEvents(), QStringList("no.Such"));
    }

    void measuresTheTickRateThatTheKernelShows()
    {
        const QString folder = recording("jvm-tsc");
        SKIP_WITHOUT(folder);
        const QFileInfo file(firstFile(folder, "*.jfr"));
        record::JfrRepository repository(files::FileDescriptor(open(qPrintable(file.path()), O_PATH | O_CLOEXEC)), {});
        repository.refresh();
        const record::RepositoryChunk& chunk = repository.chunks().at(0);
        const double stated = double(chunk.header.value().ticksPerSecond);
        const double drift = stated / double(record::measuredTicksPerSecond(chunk, chunk).value_or(1)) - 1;
        const double fitted = test::load({folder})->jvms.at(0)->clock.rate;
        // This chunk was finished, which dates it some milliseconds before its last checkpoint. The fit takes that up.
        const Duration length = chunk.header.value().duration;
        QVERIFY(fitted * length > 25ms);
        QVERIFY(std::abs(drift - fitted) * length < 25ms);
    }

    void trimsOnlyWhatIsOlder()
    {
        const QString folder = m_mocks->path("snapshot");
        copyFolder(recording("snapshot"), folder);
        const TracePtr whole = test::load({folder});
        const Time from = whole->extent.end - 1s;
        const auto eventsFrom = [&] {
            return runStallview(
                       {"events", "--no-cache", "--format", "csv", "--from", QString::number(toNs(from)), folder})
                .out.count('\n');
        };
        const qsizetype before = eventsFrom();
        QVERIFY(before > 100);
        QVERIFY(record::trimSnapshot(folder, from));
        QCOMPARE(eventsFrom(), before);
        QVERIFY(test::load({folder})->events < whole->events);
    }

    void savesOnASignal_data()
    {
        QTest::addColumn<QString>("tracer");
        QTest::addColumn<QString>("file");
        QTest::newRow("lttng") << "lttng"
                               << "kernel/metadata";
        QTest::newRow("perf") << "perf"
                              << "perf.data";
    }

    void savesOnASignal()
    {
        QFETCH(QString, tracer);
        QFETCH(QString, file);
        QFile held(m_mocks->path("held"));
        QVERIFY(held.open(QIODevice::WriteOnly));
        QProcess recorder;
        m_mocks->startRecord(recorder, {"--tracer", tracer, "--keep", "1min", "--folders", "2", "--buffer", "4"},
                             {"SNAPSHOT=" + QFileInfo(firstFile(recording("snapshot"), "metadata")).path()});
        QVERIFY(isKeeping(recorder));
        for (const QByteArray number : {"/1-", "/2-"}) {
            sendSignal(recorder, SIGUSR1);
            QVERIFY(!awaitText(recorder, QProcess::StandardOutput, number).isEmpty());
        }
        QVERIFY(recorder.waitForFinished());
        QCOMPARE(recorder.exitCode(), 0);
        QCOMPARE(savedFolders().size(), 2);
        for (const QString& folder : savedFolders())
            QVERIFY(QFileInfo::exists(m_mocks->path("out/" + folder + '/' + file)));
        if (tracer == u"lttng") {
            QCOMPARE(m_mocks->calls().filter("lttng_statedump").filter("--channel=names").size(), 2);
            QCOMPARE(m_mocks->calls().filter("regenerate statedump").size(), 2);
        } else {
            const auto listed = tracepoints::readOpenFiles(m_mocks->path("out/" + savedFolders().last() + '/' + file));
            QVERIFY(listed && std::ranges::any_of(listed->files, [&](const tracepoints::OpenFile& each) {
                        return each.pid == getpid() && each.descriptor == held.handle() && each.path.ends_with("/held");
                    }));
        }
    }

    void savesForASignalThatComesWhileItWaitsForASentence()
    {
        QProcess recorder;
        // Its output is a full pipe, so the first sentence waits to be printed, and the second saving for that.
        const QString pipe = m_mocks->path("pipe");
        QCOMPARE(mkfifo(qPrintable(pipe), 0600), 0);
        const files::FileDescriptor output(open(qPrintable(pipe), O_RDWR | O_NONBLOCK | O_CLOEXEC));
        QByteArray filler(fcntl(output.get(), F_GETPIPE_SZ), '.');
        QCOMPARE(write(output.get(), filler.data(), filler.size()), filler.size());
        recorder.setStandardOutputFile(pipe);
        m_mocks->startRecord(recorder, {"--tracer", "perf", "--keep", "1min", "--folders", "3", "--buffer", "4"});
        QVERIFY(isKeeping(recorder));
        for (const QString number : {"1", "2"}) {
            sendSignal(recorder, SIGUSR1);
            QTRY_VERIFY_WITH_TIMEOUT(savedFolders().last().startsWith(number), 30'000);
        }
        sendSignal(recorder, SIGUSR1);
        const QString status = QStringLiteral("/proc/%1/status").arg(recorder.processId());
        QTRY_VERIFY_WITH_TIMEOUT(readFile(status).contains("ShdPnd:\t0000000000000000"), 30'000);
        QVERIFY(output.readAll(filler.data(), filler.size()));
        QVERIFY(recorder.waitForFinished());
        QCOMPARE(savedFolders().size(), 3);
    }

    void leavesNothing_data()
    {
        QTest::addColumn<QString>("tracer");
        QTest::addColumn<int>("number");
        QTest::newRow("lttng, SIGTERM") << "lttng" << SIGTERM;
        QTest::newRow("perf, SIGKILL") << "perf" << SIGKILL;
        QTest::newRow("lttng, saving fails") << "lttng" << SIGUSR1;
    }

    void leavesNothing()
    {
        QFETCH(QString, tracer);
        QFETCH(int, number);
        QProcess recorder;
        m_mocks->startRecord(recorder, {"--tracer", tracer, "--keep", "10s", "--buffer", "4"},
                             {"FAIL=snapshot", "SAY=Error: Snapshot record failed"});
        QVERIFY(isKeeping(recorder) && !m_mocks->isAsBefore());
        sendSignal(recorder, number);
        QVERIFY(recorder.waitForFinished());
        if (number != SIGKILL)
            QCOMPARE(recorder.exitCode(), number == SIGTERM ? 0 : 1);
        QTRY_VERIFY_WITH_TIMEOUT(savedFolders().isEmpty(), 30'000);
    }

    void signalsNoOtherProgram()
    {
        QProcess other;
        other.start("sh", {"-c", "trap 'echo quit' QUIT; echo ready; read -r _; echo over"});
        QVERIFY(other.waitForReadyRead());
        const ProgramResult result =
            runStallview({"record", "-o", m_mocks->path("out"), "--pid", QString::number(other.processId())},
                         m_mocks->environment());
        QCOMPARE(result.status, 1);
        QVERIFY2(result.err.contains("is no JVM"), result.err);
        QVERIFY(!QFileInfo::exists(m_mocks->path("out")));
        other.closeWriteChannel();
        QVERIFY(other.waitForFinished());
        QCOMPARE(other.readAll(), "ready\nover\n");
    }

    void catchesAStallButNotOneOfItsOwnSaving()
    {
        if (m_jvm.state() == QProcess::NotRunning)
            QSKIP("There is no java");
        QCOMPARE(ask("request 0"), 0);
        QProcess recorder;
        // Saving stalls the JVM too.
        m_mocks->startRecord(
            recorder, {"--pid", jvmPid(), "--keep", "1min", "--buffer", "4", "--when", "shop.Request>250ms"},
            {"ON_SNAPSHOT=touch \"$MOCK/saving\"; while [ -e \"$MOCK/saving\" ]; do sleep 0.02; done"});
        QVERIFY(isKeeping(recorder));
        const QByteArray safepoints = readFile(m_jvmFolder.filePath("safepoints"));
        QCOMPARE(ask("request 1"), 1);
        ask("request 300");
        QTRY_VERIFY_WITH_TIMEOUT(QFileInfo::exists(m_mocks->path("saving")), 60'000);
        ask("request 260");
        QFile::remove(m_mocks->path("saving"));
        QVERIFY(awaitText(recorder, QProcess::StandardOutput, "\n").contains("shop.Request"));
        QVERIFY(!awaitText(recorder, QProcess::StandardError, "no folder for a shop.Request of").isEmpty());
        const QByteArray added = readFile(m_jvmFolder.filePath("safepoints")).mid(safepoints.size());
        QVERIFY2(!added.contains("JFR") && !added.contains("HeapIterate"), added);

        recorder.kill();
        QVERIFY(recorder.waitForFinished());
        QTRY_COMPARE_WITH_TIMEOUT(ask("count"), 0, 60'000);
        QTRY_COMPARE_WITH_TIMEOUT(savedFolders().size(), 1, 30'000);
        const TracePtr saved = test::load({m_mocks->path("out/" + savedFolders().first())});
        QVERIFY(std::ranges::none_of(saved->diagnostics, &Diagnostic::isWarning));
    }

    void attachesAndLeavesTheJvmAsItWas()
    {
        if (m_jvm.state() == QProcess::NotRunning)
            QSKIP("There is no java");
        QCOMPARE(ask("spy"), 1);
        QProcess recorder;
        m_mocks->startRecord(recorder, {"--pid", jvmPid()});
        QVERIFY(!awaitText(recorder, QProcess::StandardError, "Ctrl+C").isEmpty());
        QCOMPARE(ask("spawn"), 2);
        ask("collect");
        sendSignal(recorder, SIGINT);
        QVERIFY(recorder.waitForFinished());
        QCOMPARE(recorder.exitCode(), 0);
        QCOMPARE(ask("count"), 1);
        QVERIFY(QDir("/tmp")
                    .entryList({"stallview-*.jfc", ".attach_pid" + jvmPid()}, QDir::Files | QDir::Hidden)
                    .isEmpty());

        const QString file = m_mocks->path("out/jvm-" + jvmPid() + ".jfr");
        QVERIFY(readFile(file).contains("****") && !readFile(file).contains("hunter2"));
        const TracePtr trace = test::load({file});
        QVERIFY(std::ranges::none_of(trace->diagnostics, &Diagnostic::isWarning));
        QCOMPARE(std::ranges::count(trace->jvms.at(0)->collections, "System.gc()", &Collection::cause), 1);
        QVERIFY(trace->jvms.at(0)->settings.byName.contains("MaxHeapSize"));
    }
};

} // namespace

STALLVIEW_TEST(FlightRecorderTest)
#include "flight_recorder_test.moc"
