#include "core/ctf/packets/recording.h"
#include "core/ctf/trace_reader.h"
#include "core/load/file_store.h"
#include "core/load/inputs.h"
#include "core/model/memory_store.h"
#include "tests/support/random_schedule.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/support/trace_checks.h"

#include <QDir>
#include <QTemporaryDir>

#include <csignal>
#include <thread>

#include <unistd.h>

using namespace stallview;

/// What happens to the decoder processes in the middle of a load.
class WorkersTest : public QObject {
    Q_OBJECT

    static constexpr Duration patience = 1s;

    QTemporaryDir m_folder;
    TracePtr m_expected;

    static std::vector<pid_t> ownWorkers()
    {
        std::vector<pid_t> workers;
        for (const QString& pid : QDir("/proc").entryList({"[0-9]*"}, QDir::Dirs)) {
            QFile status("/proc/" + pid + "/status");
            if (status.open(QIODevice::ReadOnly) &&
                status.readAll().contains("\nPPid:\t" + QByteArray::number(getpid()) + '\n'))
                workers.push_back(pid.toInt());
        }
        return workers;
    }

    /// Without the turns of no length, which a gap elsewhere can add.
    static std::vector<Time> switchTimesOf(const Cpu& cpu)
    {
        std::vector<Time> times;
        for (std::size_t i = 0; i < cpu.turns.size(); ++i) {
            if (times.empty() || times.back() != cpu.turns[i].time)
                times.push_back(cpu.turns[i].time);
        }
        return times;
    }

    ctf::Recording recordingIn(const QString& folder) const
    {
        return *ctf::openRecording(load::findInputs({m_folder.filePath(folder)}, {})->traces, TraceSelection::Found,
                                   {});
    }

    /// Does the deed once, at the first snapshot, when the workers still have most of their work before them.
    Result<ctf::ReadResult> readWhile(const std::function<void()>& deed, const std::stop_token& stop = {}) const
    {
        bool isDone = false;
        const auto once = [&](const Trace&) {
            if (!std::exchange(isDone, true))
                deed();
        };
        return ctf::readTrace(recordingIn("trace"), std::make_shared<MemoryStore>(), {.jobs = 2, .patience = patience},
                              {.snapshot = once, .snapshotInterval = 0ms}, stop);
    }

private slots:
    void initTestCase()
    {
        test::CtfWriter writer({.cpus = 4, .eventsPerPacket = 20'000});
        test::simulateSchedule(writer, {.cpus = 4, .threads = 30, .steps = 300'000}, 1);
        writer.write(m_folder.filePath("trace"));
        m_expected = std::make_shared<Trace>(readWhile([] {})->trace);
        QDir().mkpath(m_folder.filePath("tmp"));
        qputenv("TMPDIR", m_folder.filePath("tmp").toLocal8Bit());
    }

    void cleanup()
    {
        QVERIFY(ownWorkers().empty());
        QVERIFY(QDir(m_folder.filePath("tmp")).isEmpty());
    }

    void cleanupTestCase() { qunsetenv("TMPDIR"); }

    void anotherWorkerTakesOver_data()
    {
        QTest::addColumn<int>("signal");
        QTest::newRow("killed") << SIGKILL;
        QTest::newRow("aborted") << SIGABRT;
    }

    void anotherWorkerTakesOver()
    {
        QFETCH(int, signal);
        const Result<ctf::ReadResult> read = readWhile([&] { kill(ownWorkers().at(0), signal); });
        QVERIFY(read);
        QVERIFY(test::warningsOf(read->trace).contains("decoder process died"));
        Trace trace = read->trace;
        QCOMPARE(std::erase_if(trace.diagnostics,
                               [](const Diagnostic& each) { return each.message.contains("decoder process died"); }),
                 1U);
        QCOMPARE(test::firstDifference(trace, *m_expected), QString());
        QVERIFY(!read->isRepeatable);
    }

    void aStoppedWorkerIsWaitedFor()
    {
        std::jthread resumer;
        const Result<ctf::ReadResult> read = readWhile([&] {
            const pid_t worker = ownWorkers().at(0);
            kill(worker, SIGSTOP);
            resumer = std::jthread([worker] {
                std::this_thread::sleep_for(3 * patience);
                kill(worker, SIGCONT);
            });
        });
        QVERIFY(read);
        QCOMPARE(test::firstDifference(read->trace, *m_expected), QString());
        QCOMPARE(test::warningsOf(read->trace), test::warningsOf(*m_expected));
        QVERIFY(read->isRepeatable);
    }

    void aFileRemovedDuringTheLoadIsAGap()
    {
        test::copyFolder(m_folder.filePath("trace"), m_folder.filePath("copy"));
        const ctf::Recording recording = recordingIn("copy");
        QFile::remove(m_folder.filePath("copy/channel0_2"));
        const Result<ctf::ReadResult> read = ctf::readTrace(recording, std::make_shared<MemoryStore>(), {}, {}, {});
        QVERIFY(read);
        const Trace& trace = read->trace;
        QCOMPARE(trace.cpus[2].states.totals(trace.extent)[State::Unknown], trace.extent.length());
        QVERIFY(switchTimesOf(trace.cpus[1]) == switchTimesOf(m_expected->cpus[1]));
        QVERIFY(test::warningsOf(trace).contains("channel0_2: the file could not be read (No such file"));
    }

    void aStopFromAnotherThreadLeavesNothing()
    {
        std::stop_source stop;
        const auto stopLater = [&] {
            for (const pid_t worker : ownWorkers())
                kill(worker, SIGSTOP);
            std::jthread([&] { stop.request_stop(); }).join();
        };
        const Result<ctf::ReadResult> read = readWhile(stopLater, stop.get_token());
        QVERIFY(!read);
        QVERIFY(read.error().isCancelled());
    }

    void snapshotsCanBeReadWhileTheLoadGoesOn()
    {
        std::vector<Duration> sums(200);
        std::vector<std::jthread> readers;
        const auto readElsewhere = [&](const Trace& snapshot) {
            readers.emplace_back([snapshot, &sum = sums.at(readers.size())] {
                for (const Thread& thread : snapshot.threads)
                    sum += thread.states.totals(snapshot.extent).sum() - thread.states.extent().length();
            });
        };
        QVERIFY(ctf::readTrace(recordingIn("trace"), std::make_shared<load::FileStore>(m_folder.path()), {},
                               {.snapshot = readElsewhere, .snapshotInterval = 0ms}, {}));
        QVERIFY(readers.size() > 50);
        readers.clear();
        QVERIFY(sums == std::vector<Duration>(200));
    }
};

STALLVIEW_TEST(WorkersTest)
#include "workers_test.moc"
