#include "core/record/recorded_command.h"

#include <QFileInfo>
#include <QStandardPaths>

#include <algorithm>
#include <cstring>
#include <vector>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace stallview::record {

std::optional<Error> RecordedCommand::check() const
{
    const QString program = m_words.value(0);
    const QFileInfo file(program.contains('/') ? program : QStandardPaths::findExecutable(program));
    if (m_words.isEmpty() || (file.isFile() && file.isExecutable()))
        return {};
    return Error{program + " is not a program that can be run"};
}

/// Not through QProcess, which would kill a command that outlasts the recording.
std::optional<Error> RecordedCommand::start(const sigset_t& mask)
{
    if (m_words.isEmpty())
        return {};
    std::vector<QByteArray> words;
    for (const QString& word : m_words)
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
        return Error{"cannot run " + m_words.first() + ": " + std::strerror(error)};
    m_pid = child;
    return {};
}

bool RecordedCommand::hasEnded()
{
    if (int status = 0; m_pid > 0 && !m_status && waitpid(m_pid, &status, WNOHANG) != 0)
        m_status = status;
    return m_status.has_value();
}

void RecordedCommand::passOn(StopSignals::Arrival signal)
{
    m_isAskedToEnd = true;
    if (m_pid > 0 && !m_status && !signal.isFromKeyboard)
        kill(m_pid, signal.number);
}

void RecordedCommand::awaitEnd(StopSignals& stopSignals, const Tell& tell)
{
    if (m_pid == 0)
        return;
    const QString& program = m_words.first();
    if (!m_status) {
        stopSignals.takePending();
        tell("tracing has stopped; waiting for " + program + " to end (Ctrl+C leaves it running)");
    }
    while (!hasEnded()) {
        if (const std::optional<StopSignals::Arrival> signal = stopSignals.wait(); signal && !signal->asksToSave()) {
            passOn(*signal);
            return tell("warning: " + program + " may still be running; a JVM writes its JFR file when it ends");
        }
    }
    const int status = m_status.value_or(0);
    if (status != 0 && !m_isAskedToEnd)
        tell("warning: " + program +
             (WIFEXITED(status) ? QStringLiteral(" ended with status %1").arg(WEXITSTATUS(status))
                                : QStringLiteral(" was ended by signal %1").arg(WTERMSIG(status))));
}

} // namespace stallview::record
