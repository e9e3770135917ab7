#include "core/record/lttng_commands.h"
#include "tests/cli/mock_tracers.h"
#include "tests/support/test_registry.h"

#include <QDir>
#include <QProcess>
#include <QRegularExpression>
#include <QStandardPaths>

#include <csignal>

#include <unistd.h>

using namespace stallview;
using namespace stallview::test;

namespace {

class RecordTest : public QObject {
    Q_OBJECT

    std::unique_ptr<MockTracers> m_mocks;

    QString path(const QString& name) const { return m_mocks->path(name); }
    QStringList sessions() const { return m_mocks->sessions(); }
    QStringList calls() const { return m_mocks->calls(); }
    QStringList environment() const { return m_mocks->environment(); }

    static QStringList withoutModules()
    {
        return {"FAIL=list", "SAY=Error: Unable to list kernel events: Kernel tracer not available"};
    }

    ProgramResult record(const QStringList& command, const QStringList& variables = {}, const QString& out = "out")
    {
        return runStallview(QStringList{"record", "-o", path(out), "--"} + command, environment() + variables);
    }

    /// Records the shell script, which is to create the file $MOCK/began.
    bool startRecording(QProcess& process, const QString& script, const QStringList& variables = {})
    {
        m_mocks->startRecord(process, {"--", "sh", "-c", script}, variables);
        return QTest::qWaitFor([&] { return QFileInfo::exists(path("began")); }, 30'000);
    }

private slots:
    void init() { m_mocks = std::make_unique<MockTracers>(); }
    void cleanup() { QTRY_VERIFY_WITH_TIMEOUT(m_mocks->isAsBefore(), 30'000); }

    void tracesWhileTheCommandRuns()
    {
        const ProgramResult result =
            record({"sh", "-c", R"(echo command >> "$MOCK/log"; echo "$1")", "sh", "a 'b' $c"});
        QCOMPARE(result.status, 0);
        QCOMPARE(result.out, "a 'b' $c\n");
        QVERIFY(result.err.contains("stallview " + path("out").toUtf8()));
        QVERIFY(!result.err.contains("lttng"));
        const QString session = calls().at(1).section(' ', 1, 1);
        QCOMPARE(calls().at(1), "create " + session + " --output=" + path("out"));
        QCOMPARE(calls().last(3), QStringList({"start " + session, "command", "destroy " + session}));
        QCOMPARE(calls().filter("enable-").filter("--session=" + session), calls().filter("enable-"));
    }

    void enablesWhatTheStatesNeed()
    {
        QCOMPARE(record({"true"}).status, 0);
        QStringList patterns;
        for (const QString& call : calls().filter("enable-event"))
            patterns << call.section(' ', -1).split(',');
        for (const char* event : {"sched_switch",
                                  "sched_waking",
                                  "sched_wakeup",
                                  "sched_wakeup_new",
                                  "sched_migrate_task",
                                  "sched_process_fork",
                                  "sched_process_exec",
                                  "sched_process_exit",
                                  "sched_process_free",
                                  "lttng_statedump_process_state",
                                  "lttng_statedump_process_pid_ns",
                                  "lttng_statedump_file_descriptor",
                                  "lttng_statedump_interrupt",
                                  "irq_handler_entry",
                                  "irq_handler_exit",
                                  "irq_softirq_raise",
                                  "irq_softirq_entry",
                                  "irq_softirq_exit",
                                  "x86_irq_vectors_local_timer_entry",
                                  "x86_irq_vectors_reschedule_exit",
                                  "timer_hrtimer_expire_entry",
                                  "timer_hrtimer_expire_exit",
                                  "block_bio_queue",
                                  "block_rq_insert",
                                  "block_rq_issue",
                                  "net_dev_queue",
                                  "net_if_receive_skb",
                                  "block_rq_complete",
                                  "mm_vmscan_direct_reclaim_begin",
                                  "mm_vmscan_memcg_reclaim_end",
                                  "compaction_migratepages",
                                  "power_cpu_frequency"})
            QVERIFY2(QDir::match(patterns, event), event);
        QCOMPARE(calls().filter("--syscall --all").size(), 1);
        const QString withPages =
            runStallview({"record", "--pages", "--stacks", "--print", "--", "true"}, environment()).out;
        QCOMPARE(withPages.count("sched_switch"), 1);
        QVERIFY(withPages.contains("--channel=stacks sched_switch") && withPages.contains("--type=callstack-kernel"));
        QCOMPARE(calls().filter("enable-event --userspace").filter("--all").size(), 1);
        QCOMPARE(calls().filter("add-context --userspace").filter("--type=vpid --type=vtid").size(), 1);
        for (const char* event : {"x86_exceptions_page_fault_user", "kmem_mm_page_alloc", "kmem_mm_page_free"}) {
            QVERIFY2(!QDir::match(patterns, event), event);
            QVERIFY2(withPages.contains(event), event);
        }
    }

    void boundsTheBuffers()
    {
        for (const auto& [cpus, count] : {std::pair{1, 16}, {16, 16}, {24, 8}, {64, 4}, {1024, 2}}) {
            const QStringList channel =
                record::lttngCommands("s", "/f", {.cpus = cpus}, record::LttngDomains::Kernel).kernel.first();
            QVERIFY(channel.contains("--subbuf-size=2M"));
            QVERIFY(channel.contains("--num-subbuf=" + QString::number(count)));
        }
    }

    void printsAScriptThatDoesTheSame()
    {
        const QString out = "it's a $folder";
        const QStringList command{"sh", "-c", R"(echo "$JAVA_TOOL_OPTIONS" >> "$MOCK/log")"};
        const ProgramResult printed =
            runStallview(QStringList{"record", "--print", "-o", path(out), "--"} + command, environment());
        QCOMPARE(printed.status, 0);
        QCOMPARE(calls(), QStringList("list --kernel"));
        QVERIFY(!QFileInfo::exists(path(out)));

        const auto takeCalls = [&] {
            QStringList taken = calls().replaceInStrings(QRegularExpression("stallview-[0-9a-f]+"), "SESSION");
            writeFile(path("log"), "");
            return taken;
        };
        QCOMPARE(record(command, {}, out).status, 0);
        const QStringList direct = takeCalls().mid(2);
        QCOMPARE(runProgram("sh", {"-ec", printed.out}, environment() << "LTTNG_HOME=" + path("bin")).status, 0);
        QCOMPARE(takeCalls(), direct);
    }

    void keepsTheRecordingOfAFailedCommand()
    {
        const ProgramResult result = record({"sh", "-c", "exit 3"}, {"LOST=12"});
        QCOMPARE(result.status, 0);
        QVERIFY(result.err.contains("sh ended with status 3"));
        QCOMPARE(result.err.count("lttng: "), 1);
        QVERIFY(result.err.contains("lttng: Warning: 12 events were discarded"));
        QCOMPARE(result.out, "");
        QVERIFY(QFileInfo::exists(path("out/kernel/metadata")));
    }

    void stopsOnASignal_data()
    {
        QTest::addColumn<int>("number");
        QTest::newRow("SIGINT") << SIGINT;
        QTest::newRow("SIGTERM") << SIGTERM;
        QTest::newRow("SIGHUP") << SIGHUP;
    }

    void stopsOnASignal()
    {
        QFETCH(int, number);
        QProcess process;
        QVERIFY(startRecording(process, R"(trap 'sleep 0.2; touch "$MOCK/tidied"; exit' INT TERM HUP
                                           touch "$MOCK/began"; while sleep 0.05; do :; done)"));
        sendSignal(process, number);
        QVERIFY(process.waitForFinished());
        QCOMPARE(process.exitStatus(), QProcess::NormalExit);
        QCOMPARE(process.exitCode(), 0);
        QCOMPARE(sessions(), QStringList("theirs"));
        QVERIFY(QFileInfo::exists(path("tidied")));
    }

    void removesTheSessionThoughTheCommandGoesOn_data()
    {
        QTest::addColumn<int>("number");
        QTest::newRow("ignored by the command") << SIGTERM;
        QTest::newRow("killed") << SIGKILL;
    }

    void removesTheSessionThoughTheCommandGoesOn()
    {
        QFETCH(int, number);
        QProcess process;
        QVERIFY(startRecording(process, R"(trap '' TERM; touch "$MOCK/began"
                                           while [ -e "$MOCK/began" ]; do sleep 0.05; done)"));
        QCOMPARE(sessions().size(), 2);
        sendSignal(process, number);
        QTRY_COMPARE_WITH_TIMEOUT(sessions(), QStringList("theirs"), 30'000);
        QFile::remove(path("began"));
        QTRY_COMPARE_WITH_TIMEOUT(process.state(), QProcess::NotRunning, 30'000);
    }

    void leavesNothingAfterAFailedStart_data()
    {
        QTest::addColumn<QString>("variable");
        QTest::addColumn<QByteArray>("message");
        for (const char* step : {"create", "enable-channel", "enable-event", "start"})
            QTest::newRow(step) << QString("FAIL=") + step << QByteArray("out of memory");
        QTest::newRow("Ctrl+C") << "INTERRUPT=enable-channel" << QByteArray("stopped before");
    }

    void leavesNothingAfterAFailedStart()
    {
        QFETCH(QString, variable);
        QFETCH(QByteArray, message);
        const ProgramResult result = record({"touch", path("ran")}, {variable, "SAY=Error: out of memory"});
        QCOMPARE(result.status, 1);
        QVERIFY2(result.err.contains(message), result.err);
        QVERIFY(!QFileInfo::exists(path("ran")) && !QFileInfo::exists(path("out")));
        // A name that could not be created may be someone else's.
        QCOMPARE(calls().filter("destroy").size(), variable == "FAIL=create" ? 0 : 1);
    }

    void namesWhatIsMissing()
    {
        const ProgramResult noLttng = record({"/bin/true"}, {"PATH=" + path("home")});
        QCOMPARE(noLttng.status, 1);
        for (const char* text : {"lttng is not installed", "perf is not installed", "--tracer none", "--tracer user"})
            QVERIFY2(noLttng.err.contains(text), text);
        QVERIFY(record({"no-such-program"}).err.contains("no-such-program is not a program"));

        const bool hasRights =
            geteuid() == 0 || runProgram("id", {"-Gn"}).out.simplified().split(' ').contains("tracing");
        const auto advice = [&](const QString& said) {
            return record({"true"}, {"FAIL=list", "SAY=" + said, "NO_TRACEFS=1"}).err;
        };
        QVERIFY(advice("Error: Unable to list kernel events: Kernel tracer not available")
                    .contains(hasRights ? "kernel modules are missing" : "rights"));
        QVERIFY(advice("Error: Unable to list kernel events: No session daemon is available")
                    .contains(hasRights ? "daemon is not running" : "rights"));
        QVERIFY(advice("").contains("/sys/kernel/tracing"));
        const ProgramResult refused =
            record({"true"}, withoutModules() << "PERF_SAYS=Error:\nAccess to performance monitoring and observability "
                                                 "operations is limited.\nConsider adjusting perf_event_paranoid");
        QCOMPARE(refused.status, 1);
        QVERIFY2(refused.err.contains("operations is limited") && refused.err.contains("--tracer none"), refused.err);
        QVERIFY(!QFileInfo::exists(path("out")));
    }

    void usesPerfWithoutTheModules()
    {
        const QStringList command{"sh", "-c", R"(echo command >> "$MOCK/log")", "hunter2"};
        const ProgramResult result = record(command, withoutModules());
        QCOMPARE(result.status, 0);
        QVERIFY2(result.err.contains("tracing with perf, because"), result.err);
        QCOMPARE(calls().last(), "command");
        const QByteArray header = readFile(path("out/perf.data"));
        for (const char* word : {"--all-cpus", "CLOCK_MONOTONIC", "sched:sched_waking", "sys_exit --exclude-perf"})
            QVERIFY2(header.contains(word), word);
        for (const char* word : {"hunter2", "irq_work_exit", "page_fault", "call-graph"})
            QVERIFY2(!header.contains(word), word);

        QVERIFY(QDir(path("out")).removeRecursively());
        const QStringList print{"record", "--print", "--tracer", "perf", "-o", path("out"), "--"};
        QCOMPARE(runProgram("sh", {"-ec", runStallview(print + command, environment()).out}, environment()).status, 0);
        QCOMPARE(calls().count("command"), 2);
        QCOMPARE(readFile(path("out/perf.data")).split('\n').first().replace(R"(sh -c eval "$WORKLOAD")", "cat"),
                 header.trimmed());
        const QStringList onlyLttng{"record", "--tracer", "lttng", "-o", path("other"), "--", "true"};
        QCOMPARE(runStallview(onlyLttng, environment() + withoutModules()).status, 1);
    }

    void endsPerfWhenKilled()
    {
        QProcess process;
        QVERIFY(startRecording(process, R"(touch "$MOCK/began"; while [ -e "$MOCK/began" ]; do sleep 0.05; done)",
                               withoutModules()));
        QVERIFY(!m_mocks->isAsBefore());
        process.kill();
        QVERIFY(process.waitForFinished());
    }

    void recordsUserSpaceWithoutRights()
    {
        const QStringList arguments{"record", "--tracer", "user", "-o", path("out"), "--", "true"};
        QCOMPARE(runStallview(arguments, environment() + withoutModules()).status, 0);
        QVERIFY(calls().filter("--kernel").isEmpty());
        QCOMPARE(calls().filter("enable-event --userspace").size(), 1);
    }

    void overwritesNothing()
    {
        writeFile(path("full/.notes"), "mine");
        for (const char* out : {"full", "full/.notes"}) {
            const ProgramResult result = record({"true"}, {}, out);
            QCOMPARE(result.status, 1);
            QVERIFY(result.err.contains("already exists"));
        }
        QCOMPARE(readFile(path("full/.notes")), "mine");
        QVERIFY(calls().isEmpty());
        QDir().mkdir(path("empty"));
        QCOMPARE(record({"true"}, {}, "empty").status, 0);
    }

    void refusesWrongUsage()
    {
        QCOMPARE(runStallview({"record"}, environment()).status, 2);
        QCOMPARE(runStallview({"record", "-o", "", "--", "true"}, environment()).status, 2);
        for (const QString line :
             {"--pid x", "--pid 1 --no-jfr", "--keep 10", "--keep 1s --print", "--keep 1s --folders 0",
              "--keep 1s --when stop>1s", "--pid 1 --when stop>1s", "--keep 1s --pid 1 --when stop",
              "--keep 1s --pid 1 --when stop>fast", "--keep 1s --pid 1 --when a<b", "--tracer dtrace true",
              "--tracer none --stacks true", "--buffer 1 true"})
            QVERIFY2(runStallview(QStringList("record") + line.split(' '), environment()).status == 2,
                     qPrintable(line));
        QVERIFY(record({"true"}, {}, "100%p").err.contains("--no-jfr"));
        QVERIFY(calls().isEmpty());
    }

    void keepsTheUsersJavaOptions()
    {
        const QStringList variables = environment() << "JAVA_TOOL_OPTIONS=-Xmx1g";
        const QStringList show{"--", "printenv", "JAVA_TOOL_OPTIONS"};
        const QByteArray options = runStallview(QStringList{"record", "-o", path("a")} + show, variables).out;
        QVERIFY2(options.startsWith("-Xmx1g ") && options.contains("-XX:StartFlightRecording="), options);
        QCOMPARE(runStallview(QStringList{"record", "--no-jfr", "-o", path("b")} + show, variables).out, "-Xmx1g\n");
    }

    void everyJvmLeavesAFileWithoutTheEnvironment()
    {
        if (QStandardPaths::findExecutable("java").isEmpty())
            QSKIP("There is no java");
        const QString out = "it's a, b";
        // The second has a recording of its own, whose default settings ask for the environment.
        const QString script =
            R"(java -Dkey=hunter2-secret -version; java -XX:StartFlightRecording=filename="$MOCK/own.jfr" -version)";
        QCOMPARE(record({"sh", "-c", script}, {"TOKEN=hunter2-secret"}, out).status, 0);
        const QFileInfoList files = QDir(path(out)).entryInfoList({"*.jfr"});
        QCOMPARE(files.size(), 2);
        for (const QFileInfo& file : files) {
            const QByteArray content = readFile(file.filePath());
            QVERIFY(content.startsWith("FLR"));
            QVERIFY(!content.contains("hunter2-secret"));
        }
        QVERIFY(readFile(path("own.jfr")).contains("hunter2-secret"));
    }

    void clearsTheFileOfAJvmThatOutlivesTheRecording_data()
    {
        QTest::addColumn<QString>("ending");
        QTest::newRow("left in the background") << "&";
        QTest::newRow("Stallview is killed") << "& kill -9 $PPID";
    }

    void clearsTheFileOfAJvmThatOutlivesTheRecording()
    {
        QFETCH(QString, ending);
        if (QStandardPaths::findExecutable("java").isEmpty())
            QSKIP("There is no java");
        const QString script = R"((until [ -e "$MOCK/go" ]; do sleep 0.05; done
                                   java -Dkey=hunter2-secret -version; touch "$MOCK/ended") >/dev/null 2>&1 )";
        record({"sh", "-c", script + ending});
        writeFile(path("go"), {});
        QTRY_VERIFY_WITH_TIMEOUT(QFileInfo::exists(path("ended")), 60'000);
        const QFileInfoList files = QDir(path("out")).entryInfoList({"*.jfr"});
        QCOMPARE(files.size(), 1);
        QTRY_VERIFY_WITH_TIMEOUT(!readFile(files.first().filePath()).contains("hunter2-secret"), 30'000);
        QVERIFY(readFile(files.first().filePath()).startsWith("FLR"));
    }
};

} // namespace

STALLVIEW_TEST(RecordTest)
#include "record_test.moc"
