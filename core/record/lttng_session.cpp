#include "core/record/lttng_session.h"

#include <QStandardPaths>

#include <tuple>
#include <utility>

#include <grp.h>
#include <unistd.h>

namespace stallview::record {
namespace {

bool succeeds(QProcess& process)
{
    return process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit && process.exitCode() == 0;
}

QString complaintOf(QProcess& process)
{
    const QString said = QString::fromUtf8(process.readAllStandardError()).trimmed();
    return said.isEmpty() && process.error() != QProcess::UnknownError ? process.errorString() : said;
}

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
        return "the rights to trace the kernel are missing\n"
               "Join the group tracing (sudo usermod -aG tracing $USER) and log in again, or run as root.";
    if (complaint.contains("No session daemon"))
        return "LTTng's session daemon is not running\n"
               "Start it: sudo systemctl start lttng-sessiond, or sudo lttng-sessiond --daemonize";
    if (complaint.contains("Kernel tracer not available"))
        return "LTTng's kernel modules are missing, or the kernel refuses to load them\n"
               "On Debian: sudo apt install lttng-modules-dkms linux-headers-$(uname -r), then restart lttng-sessiond.";
    return "lttng cannot trace the kernel";
}

} // namespace

LttngSession::LttngSession(const QString& name, const QString& folder, PageEvents pages)
    : m_commands(lttngCommands(name, folder, onlineCpus(), pages))
{
}

LttngSession::~LttngSession()
{
    std::ignore = destroy();
}

std::optional<Error> LttngSession::checkTracer() const
{
    if (QStandardPaths::findExecutable("lttng").isEmpty())
        return Error{"lttng is not installed, or not on PATH\n"
                     "On Debian: sudo apt install lttng-tools lttng-modules-dkms linux-headers-$(uname -r)"};
    if (!m_lttngHome.isValid())
        return Error{"cannot make a temporary folder: " + m_lttngHome.errorString()};
    if (const Result<QStringList> listed = run({"list", "--kernel"}); !listed)
        return Error{adviceFor(listed.error().message) + '\n' + listed.error().message};
    return {};
}

std::optional<Error> LttngSession::start()
{
    if (const Result<QStringList> created = run(m_commands.create); !created)
        return created.error();
    m_exists = true;
    const QString script = R"(trap '' HUP INT QUIT TERM PIPE; read -r _; exec lttng "$@")";
    prepare(m_guard, "/bin/sh", QStringList{"-c", script, "stallview-guard"} + m_commands.destroy);
    m_guard.start();
    if (!m_guard.waitForStarted(-1))
        return Error{"cannot start /bin/sh: " + m_guard.errorString()};
    for (const QStringList& arguments : std::as_const(m_commands.setUp)) {
        if (const Result<QStringList> done = run(arguments); !done)
            return done.error();
    }
    return {};
}

Result<QStringList> LttngSession::destroy()
{
    if (!std::exchange(m_exists, false))
        return QStringList();
    m_guard.closeWriteChannel();
    if (succeeds(m_guard))
        return warningsOf(m_guard);
    // The guard may have been killed.
    const Result<QStringList> warnings = run(m_commands.destroy);
    if (!warnings)
        return Error{warnings.error().message + "\nThe session may still be recording: see lttng list"};
    return *warnings;
}

void LttngSession::prepare(QProcess& process, const QString& program, const QStringList& arguments) const
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("LTTNG_HOME", m_lttngHome.path());
    process.setProcessEnvironment(environment);
    process.setProgram(program);
    process.setArguments(arguments);
    // Out of the terminal's reach, so that Ctrl+C cuts no step short.
    process.setChildProcessModifier([] { setsid(); });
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

} // namespace stallview::record
