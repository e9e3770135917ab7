#include "core/record/lttng_session.h"

#include "core/record/shell.h"
#include "core/record/snapshot_trim.h"
#include "core/record/tool_process.h"

#include <QStandardPaths>

#include <tuple>
#include <utility>

#include <grp.h>
#include <unistd.h>

namespace stallview::record {
namespace {

/// lttng reports lost events on standard output, among its notes of progress, and all else on standard error.
QStringList warningsOf(QProcess& process)
{
    const QStringList notes = QString::fromUtf8(process.readAllStandardOutput()).split('\n');
    return notes.filter("Warning: ") + complaintOf(process).split('\n', Qt::SkipEmptyParts);
}

bool mayTraceKernel()
{
    const group* tracing = getgrnam("tracing");
    return geteuid() == 0 || (tracing && (getegid() == tracing->gr_gid || group_member(tracing->gr_gid)));
}

/// What to do about lttng's refusal to list the kernel's events.
QString adviceFor(const QString& complaint)
{
    if (!mayTraceKernel())
        return "the rights to trace the kernel with LTTng are missing\n"
               "Join the group tracing (sudo usermod -aG tracing $USER) and log in again, or run as root.";
    if (complaint.contains("No session daemon"))
        return "LTTng's session daemon is not running\n"
               "Start it: sudo systemctl start lttng-sessiond, or sudo lttng-sessiond --daemonize";
    if (complaint.contains("Kernel tracer not available"))
        return "LTTng's kernel modules are missing, or the kernel refuses to load them\n"
               "On Debian: sudo apt install lttng-modules-dkms linux-headers-$(uname -r), then restart lttng-sessiond.";
    return "lttng cannot trace the kernel";
}

/// LTTng puts each snapshot into a new folder under the session's.
std::optional<Error> moveSnapshot(const QString& sessionFolder, const QString& folder)
{
    for (const QFileInfo& snapshot : QDir(sessionFolder).entryInfoList({"snapshot-*"}, QDir::Dirs)) {
        for (const QFileInfo& part : QDir(snapshot.filePath()).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
            if (!QDir().rename(part.filePath(), folder + '/' + part.fileName()))
                return Error{"cannot move " + part.filePath() + " into " + folder};
        }
        QDir().rmdir(snapshot.filePath());
    }
    return {};
}

} // namespace

LttngSession::LttngSession(const TraceOptions& options, LttngDomains domains)
    : m_options(options), m_domains(domains), m_reach(options.keep.value_or(0ns))
{
}

LttngSession::~LttngSession()
{
    std::ignore = destroy();
}

std::optional<Error> LttngSession::checkTracer() const
{
    if (QStandardPaths::findExecutable("lttng").isEmpty())
        return Error{QStringLiteral("lttng is not installed, or not on PATH\nOn Debian: sudo apt install lttng-tools") +
                     (tracesKernel() ? " lttng-modules-dkms linux-headers-$(uname -r)" : "")};
    if (!m_lttngHome.isValid())
        return Error{"cannot make a temporary folder: " + m_lttngHome.errorString()};
    if (!tracesKernel())
        return {};
    if (const Result<QStringList> listed = run({"list", "--kernel"}); !listed)
        return Error{adviceFor(listed.error().message) + '\n' + listed.error().message};
    return {};
}

QStringList LttngSession::script(const QString& folder, const QString& workload) const
{
    const LttngCommands commands = lttngCommands(m_name, folder, m_options, m_domains);
    const auto line = [](const QStringList& arguments) { return "lttng " + shellLine(arguments); };
    QStringList lines{line(commands.create)};
    for (const QStringList& arguments : commands.kernel + commands.userSpace)
        lines << line(arguments);
    return lines << line(commands.start) << workload << line(commands.destroy);
}

std::optional<Error> LttngSession::create(const QStringList& arguments) const
{
    if (tracesKernel())
        return runAll({arguments});
    // A user's own daemon lives in the real home, so the note of the current session is put back instead.
    const QString note = qEnvironmentVariable("LTTNG_HOME", QDir::homePath()) + "/.lttngrc";
    QFile before(note);
    const QByteArray current = before.open(QIODevice::ReadOnly) ? before.readAll() : QByteArray();
    std::optional<Error> error = runAll({arguments});
    if (QFile after(note); current.isEmpty())
        after.remove();
    else if (after.open(QIODevice::WriteOnly))
        after.write(current);
    return error;
}

std::optional<Error> LttngSession::start(const QString& folder, const Tell& tell)
{
    const LttngCommands commands = lttngCommands(m_name, folder, m_options, m_domains);
    if (std::optional<Error> error = create(commands.create))
        return error;
    m_folder = folder;
    m_destroy = commands.destroy;
    const QString script = R"(trap '' HUP INT QUIT TERM PIPE; read -r _; lttng "$1" "$2" && rm -rf -- "$3")";
    prepare(m_guard, "/bin/sh", QStringList{"-c", script, "stallview-guard"} + m_destroy << m_lttngHome.path());
    m_guard.start();
    if (!m_guard.waitForStarted(-1))
        return Error{"cannot start /bin/sh: " + m_guard.errorString()};

    if (std::optional<Error> error = runAll(commands.kernel))
        return error;
    if (std::optional<Error> error = runAll(commands.userSpace)) {
        if (!tracesKernel())
            return error;
        tell("warning: user-space events may be missing: " + error->message);
    }
    m_started = Clock::now();
    m_nextStatedump = m_started + m_reach / 2;
    return runAll({commands.start});
}

/// Only a statedump from before a stall names the files that were in use during it, so the buffers always hold one.
std::optional<Error> LttngSession::keepUp()
{
    const Clock::time_point before = Clock::now();
    if (!m_options.keep || before < m_nextStatedump)
        return {};
    std::optional<Error> error = runAll({statedumpCommand()});
    constexpr int timesAsLongAtRest = 10;
    m_nextStatedump = before + std::max<Duration>({m_reach / 2, 1s, (Clock::now() - before) * timesAsLongAtRest});
    return error;
}

Result<BufferReach> LttngSession::save(const QString& folder, Time from)
{
    // Stopped, because writing one CPU's buffer makes events that would overwrite the others.
    const Duration running = Clock::now() - m_started;
    std::optional<Error> error = runAll(
        {statedumpCommand(), {"stop", m_name}, {"snapshot", "record", "--session=" + m_name}, {"start", m_name}});
    if (!error)
        error = moveSnapshot(m_folder, folder);
    if (error)
        return *error;
    Result<BufferReach> reach = trimSnapshot(folder, from);
    if (reach && reach->length) {
        reach->mayBeFull = *reach->length < running;
        if (reach->mayBeFull)
            m_reach = std::min(*reach->length, *m_options.keep);
    }
    // Starting has made one.
    m_nextStatedump = Clock::now() + m_reach / 2;
    return reach;
}

std::optional<Error> LttngSession::stop(const Tell& tell)
{
    const Result<QStringList> warnings = destroy();
    if (!warnings)
        return warnings.error();
    for (const QString& warning : *warnings)
        tell("lttng: " + warning);
    return {};
}

Result<QStringList> LttngSession::destroy()
{
    const QStringList arguments = std::exchange(m_destroy, {});
    if (arguments.isEmpty())
        return QStringList();
    m_guard.closeWriteChannel();
    if (succeeds(m_guard))
        return warningsOf(m_guard);
    // The guard may have been killed.
    const Result<QStringList> warnings = run(arguments);
    if (!warnings)
        return Error{warnings.error().message + "\nThe session may still be recording: see lttng list"};
    return *warnings;
}

void LttngSession::prepare(QProcess& process, const QString& program, const QStringList& arguments) const
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    if (tracesKernel())
        environment.insert("LTTNG_HOME", m_lttngHome.path());
    process.setProcessEnvironment(environment);
    prepareTool(process, program, arguments);
}

Result<QStringList> LttngSession::run(const QStringList& arguments) const
{
    QProcess lttng;
    prepare(lttng, "lttng", arguments);
    lttng.start(QIODevice::ReadOnly);
    if (succeeds(lttng))
        return warningsOf(lttng);
    return Error{"lttng " + shellLine(arguments) + " failed: " + complaintOf(lttng)};
}

std::optional<Error> LttngSession::runAll(const QList<QStringList>& commands) const
{
    for (const QStringList& arguments : commands) {
        if (const Result<QStringList> done = run(arguments); !done)
            return done.error();
    }
    return {};
}

} // namespace stallview::record
