#include "core/record/recorder.h"

#include "core/record/jfr_options.h"
#include "core/record/jfr_scrub.h"
#include "core/record/lttng_session.h"
#include "core/record/stop_signals.h"

#include <QDir>
#include <QRandomGenerator>
#include <QScopeGuard>
#include <QStandardPaths>

#include <algorithm>
#include <cstring>
#include <tuple>
#include <vector>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace stallview::record {
namespace {

/// Random, because containers that share a session daemon can share a process id too.
QString newSessionName()
{
    return "stallview-" + QString::number(QRandomGenerator::system()->generate(), 16);
}

std::optional<Error> checkRequest(const RecordRequest& request)
{
    const QString& program = request.command.first();
    const QFileInfo file(program.contains('/') ? program : QStandardPaths::findExecutable(program));
    if (!file.isFile() || !file.isExecutable())
        return Error{program + " is not a program that can be run"};
    const QFileInfo folder(request.folder);
    const QDir::Filters anything = QDir::AllEntries | QDir::Hidden | QDir::System | QDir::NoDotAndDotDot;
    if (folder.exists() && !(folder.isDir() && folder.isReadable() && QDir(request.folder).isEmpty(anything)))
        return Error{request.folder + " already exists and is not an empty folder; name a new one with -o"};
    return {};
}

/// Not through QProcess, which would kill a command that outlasts the recording.
Result<pid_t> spawnCommand(const QStringList& command, const sigset_t& mask)
{
    std::vector<QByteArray> words;
    for (const QString& word : command)
        words.push_back(QFile::encodeName(word));
    std::vector<char*> argv(words.size() + 1);
    std::ranges::transform(words, argv.begin(), [](QByteArray& word) { return word.data(); });

    // QProcess has left SIGPIPE ignored, and a shell does that to SIGINT in a background job.
    sigset_t restored;
    sigemptyset(&restored);
    sigaddset(&restored, SIGPIPE);
    sigaddset(&restored, SIGINT);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &mask);
    posix_spawnattr_setsigdefault(&attributes, &restored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    pid_t child = 0;
    const int error = posix_spawnp(&child, argv.front(), nullptr, &attributes, argv.data(), environ);
    posix_spawnattr_destroy(&attributes);
    if (error != 0)
        return Error{"cannot run " + command.first() + ": " + std::strerror(error)};
    return child;
}

/// Starts the session and then the command. On failure it leaves the folder as it found it.
Result<pid_t> beginRecording(const RecordRequest& request, LttngSession& session, StopSignals& stopSignals)
{
    const bool existed = QFileInfo::exists(request.folder);
    if (!QDir().mkpath(request.folder) || !QFileInfo(request.folder).isWritable())
        return Error{"cannot write to " + request.folder};
    QScopeGuard undo([&] {
        std::ignore = session.destroy();
        QDir(request.folder + "/kernel").removeRecursively();
        if (!existed)
            QDir().rmdir(request.folder);
    });
    if (const std::optional<Error> error = session.start())
        return *error;
    if (stopSignals.takePending())
        return Error{"stopped before the command began"};
    Result<pid_t> child = spawnCommand(request.command, stopSignals.originalMask());
    if (child)
        undo.dismiss();
    return child;
}

QString describeEnd(int status)
{
    return WIFEXITED(status) ? QStringLiteral("ended with status %1").arg(WEXITSTATUS(status))
                             : QStringLiteral("was ended by signal %1").arg(WTERMSIG(status));
}

} // namespace

Result<QStringList> scriptFor(const RecordRequest& request)
{
    QString workload = shellLine(request.command);
    if (request.withJfr) {
        const Result<QString> options = javaOptionsForRecording(request.folder);
        if (!options)
            return options.error();
        workload.prepend(javaOptionsVariable + ('=' + shellQuoted(*options)) + ' ');
    }
    return QStringList("mkdir -p " + shellQuoted(request.folder)) +
           recordingScript(newSessionName(), request.folder, workload, request.pages);
}

std::optional<Error> record(const RecordRequest& request, const std::function<void(const QString&)>& tell)
{
    if (std::optional<Error> error = checkRequest(request))
        return error;
    if (request.withJfr) {
        const Result<QString> options = javaOptionsForRecording(request.folder);
        if (!options)
            return options.error();
        qputenv(javaOptionsVariable, options->toUtf8());
    }

    StopSignals stopSignals;
    LttngSession session(newSessionName(), request.folder, request.pages);
    if (std::optional<Error> error = session.checkTracer())
        return error;
    const Result<pid_t> child = beginRecording(request, session, stopSignals);
    if (!child)
        return child.error();
    std::optional<int> status = stopSignals.waitFor(*child);

    // At once, even if the command takes its time to stop: tracing must not outlast the user's wish.
    const Result<QStringList> warnings = session.destroy();
    if (!warnings)
        return warnings.error();
    for (const QString& warning : *warnings)
        tell("lttng: " + warning);

    const QString& program = request.command.first();
    if (!status) {
        stopSignals.takePending();
        tell("tracing has stopped; waiting for " + program + " to end (Ctrl+C leaves it running)");
        status = stopSignals.waitFor(*child);
    } else if (*status != 0) {
        tell("warning: " + program + ' ' + describeEnd(*status));
    }
    if (!status)
        tell("warning: " + program + " may still be running; a JVM writes its JFR file when it ends");
    if (const std::optional<Error> error = request.withJfr ? scrubEnvironment(request.folder) : std::nullopt)
        tell("warning: " + error->message);
    return {};
}

} // namespace stallview::record
