#include "core/record/perf_session.h"

#include "core/record/file_listing.h"
#include "core/record/perf_commands.h"
#include "core/record/shell.h"
#include "core/record/tool_process.h"

#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

#include <csignal>

#include <sys/prctl.h>
#include <unistd.h>

namespace stallview::record {
namespace {

const QString perfFile = QStringLiteral("/perf.data");

QString missingPerfRights()
{
    if (geteuid() == 0)
        return "perf may not use the kernel's tracepoints\n"
               "It needs tracefs at /sys/kernel/tracing and CAP_PERFMON, which a container mostly lacks. Record on its "
               "host: --pid reaches a JVM in a container.";
    return "the rights to trace the kernel with perf are missing\n"
           "Run as root, or have /sys/kernel/tracing made readable and kernel.perf_event_paranoid set to -1.";
}

} // namespace

PerfSession::~PerfSession()
{
    end();
}

std::optional<Error> PerfSession::checkTracer()
{
    if (QStandardPaths::findExecutable("perf").isEmpty())
        return Error{"perf is not installed, or not on PATH\nOn Debian: sudo apt install linux-perf"};
    QProcess list;
    prepareTool(list, "perf", {"list", "tracepoint"});
    list.start(QIODevice::ReadOnly);
    if (!succeeds(list))
        return Error{"perf does not work\nperf list failed: " + complaintOf(list)};
    m_tracepoints = QString::fromUtf8(list.readAllStandardOutput()).simplified().split(' ').filter(":");
    if (m_tracepoints.contains("sched:sched_switch"))
        return {};
    m_tracepoints.clear();
    return Error{missingPerfRights()};
}

QStringList PerfSession::script(const QString& folder, const QString& workload) const
{
    // perf.data holds perf's command line, which must not have the program's arguments.
    return {"WORKLOAD=" + shellQuoted(workload) + " perf " +
            shellLine(perfArguments(folder + perfFile, m_options, m_tracepoints)) + R"( -- sh -c 'eval "$WORKLOAD"')"};
}

std::optional<Error> PerfSession::start(const QString& folder, const Tell&)
{
    m_folder = folder;
    // perf starts `cat` once it records, and ends with it. That is when its input closes, however this process ends.
    // A flight recorder's buffers are then of no use, and are not to be written.
    const bool dropsBuffers = m_options.keep.has_value();
    prepareTool(m_perf, "perf",
                perfArguments(folder + perfFile, m_options, m_tracepoints) << "--"
                                                                           << "cat",
                [dropsBuffers] { prctl(PR_SET_PDEATHSIG, dropsBuffers ? SIGKILL : 0); });
    m_perf.start();
    m_perf.write("\n");
    m_isStarted = m_perf.waitForReadyRead(-1);
    if (m_isStarted)
        return m_options.keep ? std::nullopt : saveOpenFiles(folder);
    m_perf.waitForFinished(-1);
    const Error error = failure();
    static const QRegularExpression refusal("perf_event_paranoid|No permission|not permitted");
    if (!error.message.contains(refusal))
        return error;
    return Error{missingPerfRights() + '\n' + error.message + '\n' + offerWithoutKernel()};
}

std::optional<Error> PerfSession::keepUp()
{
    m_perf.waitForFinished(0);
    if (m_perf.state() != QProcess::NotRunning)
        return {};
    m_isStarted = false;
    return failure();
}

Result<BufferReach> PerfSession::save(const QString& folder, Time)
{
    if (std::optional<Error> error = keepUp())
        return *error;
    if (std::optional<Error> error = saveOpenFiles(folder))
        return *error;
    kill(static_cast<pid_t>(m_perf.processId()), SIGUSR2);
    // It says so once the file is whole: [ perf record: Dump FOLDER/perf.data.TIME ]
    m_perf.setReadChannel(QProcess::StandardError);
    while (!m_perf.peek(m_perf.bytesAvailable()).contains("perf record: Dump ")) {
        if (!m_perf.waitForReadyRead(-1)) {
            m_isStarted = false;
            return failure();
        }
    }
    m_perf.readAllStandardError();
    const QFileInfo dump = QDir(m_folder).entryInfoList({"perf.data.2*"}, QDir::Files).value(0);
    const qint64 bytes = dump.size();
    if (!QFile::rename(dump.filePath(), folder + perfFile))
        return Error{"perf has left no file in " + m_folder};
    constexpr qint64 nearlyAMebibyte = 1'000'000;
    return BufferReach{.mayBeFull = bytes >= m_options.bufferMiB() * nearlyAMebibyte};
}

std::optional<Error> PerfSession::stop(const Tell& tell)
{
    if (!std::exchange(m_isStarted, false))
        return {};
    end();
    if (!m_options.keep && !succeeds(m_perf))
        return failure();
    if (const QStringList said = m_options.keep ? QStringList() : warnings(); !said.isEmpty())
        tell("perf: " + said.join('\n'));
    return {};
}

void PerfSession::end()
{
    if (m_perf.state() == QProcess::NotRunning)
        return;
    if (m_options.keep)
        m_perf.kill();
    m_perf.closeWriteChannel();
    m_perf.waitForFinished(-1);
}

std::optional<Error> PerfSession::saveOpenFiles(const QString& folder) const
{
    // A call's two events take under 200 bytes, so this is less than a tenth of one CPU's buffer.
    constexpr int callsPerMiB = 512;
    const QByteArray list =
        tracepoints::serializeOpenFiles(listOpenFiles(m_watched, m_options.bufferMiB() * callsPerMiB));
    // Not synced, which would delay the saving of the buffers.
    QFile file(tracepoints::openFilesPath(folder + perfFile));
    if (file.open(QIODevice::WriteOnly | QIODevice::Unbuffered) && file.write(list) == list.size())
        return {};
    return Error{"cannot write " + file.fileName() + ": " + file.errorString()};
}

QStringList PerfSession::warnings()
{
    QStringList lines = QString::fromUtf8(m_perf.readAllStandardError()).split('\n', Qt::SkipEmptyParts);
    lines.removeIf([](const QString& line) { return line.startsWith("[ perf record: "); });
    return lines;
}

Error PerfSession::failure()
{
    // A refusal goes on with a page of advice.
    constexpr qsizetype mostLines = 4;
    const QStringList said = warnings().mid(0, mostLines);
    return Error{said.isEmpty() ? "perf has ended before its time" : "perf record failed: " + said.join('\n')};
}

} // namespace stallview::record
