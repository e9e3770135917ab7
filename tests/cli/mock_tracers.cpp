#include "tests/cli/mock_tracers.h"

#include <QDir>

#include <csignal>

namespace stallview::test {
namespace {

/// Logs its arguments, keeps a file per session, and fails the step named in $FAIL with the words in $SAY.
/// Like lttng 2.13, it prints errors on standard error, and on standard output its progress and the warning of $LOST
/// events, which only the command that stops the session gives. A snapshot is a copy of the trace in $SNAPSHOT.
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
create) touch "$session"; echo "session=$2" > "${LTTNG_HOME:-$HOME}/.lttngrc"; echo "${3#--output=}" > "$MOCK/output"
        [ "$4" = --snapshot ] || { mkdir -p "${3#--output=}/kernel"; touch "${3#--output=}/kernel/metadata"; }
        echo "Session $2 created."; echo "Traces will be output to ${3#--output=}" ;;
enable-channel) echo "Kernel channel stallview enabled for session ${3#--session=}" ;;
enable-event) echo "Kernel event $5 created in channel ${4#--channel=}" ;;
snapshot) folder=$(cat "$MOCK/output")/snapshot-1-20270104-040000-0; mkdir -p "$folder/kernel"
          [ -z "$SNAPSHOT" ] || cp "$SNAPSHOT"/[mc]* "$folder/kernel"; eval "$ON_SNAPSHOT" ;;
start) echo active > "$session"; echo "Tracing started for session $2" ;;
stop) echo "Waiting for data availability."; stop; echo "Tracing stopped for session $2" ;;
destroy) printf 'Destroying session %s..' "$2"; printf '\nSession %s destroyed\n' "$2"; stop; rm "$session" ;;
esac
)sh";

/// Like perf 6.1 on an x86 kernel, or with $NO_TRACEFS on one whose tracefs it may not read. It refuses an unknown
/// event, records for as long as its workload runs, and with --switch-output writes a dated file on SIGUSR2 and at its
/// end.
constexpr const char* mockPerfScript = R"sh(#!/bin/sh
echo "perf $*" >> "$MOCK/log"
known='sched:sched_switch sched:sched_waking irq:softirq_entry irq_vectors:irq_work_exit block:block_rq_issue
       raw_syscalls:sys_enter raw_syscalls:sys_exit exceptions:page_fault_user'
[ -z "$NO_TRACEFS" ] || known=
if [ "$1" = list ]; then for event in $known; do printf '  %-50s [Tracepoint event]\n' "$event"; done; exit; fi
if [ -n "$PERF_SAYS" ]; then echo "$PERF_SAYS" >&2; exit 255; fi
header=$*
while [ "$1" != -- ]; do
    case $1 in
    --output=*) file=${1#--output=} ;;
    --switch-output=signal) switches=yes ;;
    --event=*:*) events=${1#--event=}
                 for event in $(IFS=,; echo ${events%%/*}); do
                     case " $known " in *" $event"[[:space:]]*) ;; *) echo "event syntax error: '$event'" >&2; exit 129 ;; esac
                 done ;;
    esac
    shift
done
shift
dump() { echo "$header" > "$file.2027010404000000"; echo "[ perf record: Dump $file.2027010404000000 ]" >&2; }
[ -z "$switches" ] || trap 'echo "[ perf record: dump data: Woken up 1 times ]" >&2; dump' USR2
echo $$ > "$MOCK/perf.pid"; echo "$header" > "$file"
exec 3<&0; "$@" <&3 &
until wait $!; do kill -0 $! 2>/dev/null || break; done
[ -z "$switches" ] || dump
echo "[ perf record: Captured and wrote 0.001 MB $file ]" >&2
)sh";

} // namespace

MockTracers::MockTracers()
{
    for (const auto& [name, script] : {std::pair{"bin/lttng", mockLttngScript}, {"bin/perf", mockPerfScript}}) {
        writeFile(path(name), script);
        QFile::setPermissions(path(name), QFile::ReadOwner | QFile::ExeOwner);
    }
    writeFile(path("log"), "");
    writeFile(path("sessions/theirs"), "");
    writeFile(path("home/.lttngrc"), "session=theirs\n");
}

QStringList MockTracers::environment() const
{
    return {"PATH=" + path("bin") + ':' + qEnvironmentVariable("PATH"), "MOCK=" + m_folder.path(),
            "HOME=" + path("home"), "JAVA_TOOL_OPTIONS="};
}

QStringList MockTracers::sessions() const
{
    return QDir(path("sessions")).entryList(QDir::Files);
}

QStringList MockTracers::calls() const
{
    return QString(readFile(path("log"))).split('\n', Qt::SkipEmptyParts);
}

bool MockTracers::isAsBefore() const
{
    const QString perf = QFileInfo::exists(path("perf.pid")) ? readFile(path("perf.pid")).trimmed() : "none";
    return !QFileInfo::exists("/proc/" + perf + "/exe") && sessions() == QStringList("theirs") &&
           readFile(path("home/.lttngrc")) == "session=theirs\n";
}

void MockTracers::startRecord(QProcess& process, const QStringList& arguments, const QStringList& variables) const
{
    process.setChildProcessModifier([] { std::signal(SIGHUP, SIG_DFL); });
    process.start("env",
                  environment() + variables + QStringList{stallviewProgram(), "record", "-o", path("out")} + arguments);
}

QByteArray awaitText(QProcess& process, QProcess::ProcessChannel channel, const QByteArray& text)
{
    process.setReadChannel(channel);
    while (!process.peek(process.bytesAvailable()).contains(text)) {
        if (!process.waitForReadyRead(60'000))
            return {};
    }
    return process.peek(process.bytesAvailable());
}

void sendSignal(const QProcess& process, int number)
{
    // Zero would mean all of the test's own group.
    if (process.processId() > 0)
        kill(static_cast<pid_t>(process.processId()), number);
}

} // namespace stallview::test
