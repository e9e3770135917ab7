#include "core/record/lttng_commands.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QDir>
#include <QProcess>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QTemporaryDir>

#include <csignal>

#include <unistd.h>

using namespace stallview;
using namespace stallview::test;

namespace {

/// Logs its arguments, keeps a file per session, and fails the step named in $FAIL with the words in $SAY.
/// Like lttng 2.13, it prints errors on standard error, and on standard output its progress and the warning of $LOST
/// events, which only the command that stops the session gives.
constexpr const char* mockLttngScript = R"sh(#!/bin/sh
echo "$*" >> "$MOCK/log"
if [ "$1" = "$FAIL" ]; then echo "$SAY" >&2; exit 1; fi
if [ "$1" = "$INTERRUPT" ]; then kill -INT $PPID; fi
session=$MOCK/sessions/$2
stop() {
    [ -z "$LOST" ] || [ ! -s "$session" ] ||
        echo "Warning: $LOST events were discarded, please refer to the documentation on channel configuration."
    : > "$session"
}
case $1 in start|stop|destroy) [ -e "$session" ] || { echo "Error: Session name $2 not found" >&2; exit 1; } esac
case $1 in
list) printf 'Kernel events:\n-------------\n      sched_switch (loglevel: TRACE_EMERG (0)) (type: tracepoint)\n' ;;
create) touch "$session"; echo "session=$2" > "${LTTNG_HOME:-$HOME}/.lttngrc"
        mkdir -p "${3#--output=}/kernel"; touch "${3#--output=}/kernel/metadata"
        echo "Session $2 created."; echo "Traces will be output to ${3#--output=}" ;;
enable-channel) echo "Kernel channel stallview enabled for session ${3#--session=}" ;;
enable-event) echo "Kernel event $5 created in channel ${4#--channel=}" ;;
start) echo active > "$session"; echo "Tracing started for session $2" ;;
stop) echo "Waiting for data availability."; stop; echo "Tracing stopped for session $2" ;;
destroy) printf 'Destroying session %s..' "$2"; printf '\nSession %s destroyed\n' "$2"; stop; rm "$session" ;;
esac
)sh";

class RecordTest : public QObject {
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> m_folder;

    QString path(const QString& name) const { return m_folder->filePath(name); }
    QStringList sessions() const { return QDir(path("sessions")).entryList(QDir::Files); }
    QStringList calls() const { return QString(readFile(path("log"))).split('\n', Qt::SkipEmptyParts); }

    QStringList environment() const
    {
        return {"PATH=" + path("bin") + ':' + qEnvironmentVariable("PATH"), "MOCK=" + m_folder->path(),
                "HOME=" + path("home"), "JAVA_TOOL_OPTIONS="};
    }

    ProgramResult record(const QStringList& command, const QStringList& variables = {}, const QString& out = "out")
    {
        return runStallview(QStringList{"record", "-o", path(out), "--"} + command, environment() + variables);
    }

    /// Records the shell script, which is to create the file $MOCK/began.
    bool startRecording(QProcess& process, const QString& script)
    {
        process.setChildProcessModifier([] { std::signal(SIGHUP, SIG_DFL); });
        process.start("env", environment() + QStringList{stallviewProgram(), "record", "-o", path("out"), "--", "sh",
                                                         "-c", script});
        return QTest::qWaitFor([&] { return QFileInfo::exists(path("began")); }, 30'000);
    }

private slots:
    void init()
    {
        m_folder = std::make_unique<QTemporaryDir>();
        writeFile(path("bin/lttng"), mockLttngScript);
        QFile::setPermissions(path("bin/lttng"), QFile::ReadOwner | QFile::ExeOwner);
        writeFile(path("log"), "");
        writeFile(path("sessions/theirs"), "");
        writeFile(path("home/.lttngrc"), "session=theirs\n");
    }

    /// Whatever happened, the user's session is the only one, and is still the current one.
    void cleanup()
    {
        QTRY_COMPARE_WITH_TIMEOUT(sessions(), QStringList("theirs"), 30'000);
        QCOMPARE(readFile(path("home/.lttngrc")), "session=theirs\n");
    }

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
        const QString withPages = runStallview({"record", "--pages", "--print", "--", "true"}).out;
        for (const char* event : {"x86_exceptions_page_fault_user", "kmem_mm_page_alloc", "kmem_mm_page_free"}) {
            QVERIFY2(!QDir::match(patterns, event), event);
            QVERIFY2(withPages.contains(event), event);
        }
    }

    void boundsTheBuffers()
    {
        for (const auto& [cpus, count] : {std::pair{1, 16}, {16, 16}, {24, 8}, {64, 4}, {1024, 2}}) {
            const QStringList channel = record::lttngCommands("s", "/f", cpus).setUp.first();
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
        QVERIFY(calls().isEmpty() && !QFileInfo::exists(path(out)));

        const auto takeCalls = [&] {
            QStringList taken = calls().replaceInStrings(QRegularExpression("stallview-[0-9a-f]+"), "SESSION");
            writeFile(path("log"), "");
            return taken;
        };
        QCOMPARE(record(command, {}, out).status, 0);
        const QStringList direct = takeCalls().mid(1);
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
        kill(static_cast<pid_t>(process.processId()), number);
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
        kill(static_cast<pid_t>(process.processId()), number);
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
        QVERIFY(noLttng.err.contains("lttng is not installed"));
        QVERIFY(record({"no-such-program"}).err.contains("no-such-program is not a program"));

        const bool hasRights =
            geteuid() == 0 || runProgram("id", {"-Gn"}).out.simplified().split(' ').contains("tracing");
        const auto advice = [&](const QString& said) { return record({"true"}, {"FAIL=list", "SAY=" + said}).err; };
        QVERIFY(advice("Error: Unable to list kernel events: Kernel tracer not available")
                    .contains(hasRights ? "kernel modules are missing" : "rights"));
        QVERIFY(advice("Error: Unable to list kernel events: No session daemon is available")
                    .contains(hasRights ? "daemon is not running" : "rights"));
        QVERIFY(!QFileInfo::exists(path("out")));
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
        const QString script = R"(java -version; java -XX:StartFlightRecording=filename="$MOCK/own.jfr" -version)";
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
};

} // namespace

STALLVIEW_TEST(RecordTest)
#include "record_test.moc"
