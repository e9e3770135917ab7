#include "core/record/tool_process.h"

#include <csignal>

#include <unistd.h>

namespace stallview::record {

void prepareTool(QProcess& process, const QString& program, const QStringList& arguments,
                 const std::function<void()>& inChild)
{
    process.setProgram(program);
    process.setArguments(arguments);
    process.setChildProcessModifier([inChild] {
        setsid();
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, nullptr);
        if (inChild)
            inChild();
    });
}

bool succeeds(QProcess& process)
{
    process.waitForFinished(-1);
    return process.error() != QProcess::FailedToStart && process.exitStatus() == QProcess::NormalExit &&
           process.exitCode() == 0;
}

QString complaintOf(QProcess& process)
{
    const QString said = QString::fromUtf8(process.readAllStandardError()).trimmed();
    return said.isEmpty() && process.error() != QProcess::UnknownError ? process.errorString() : said;
}

} // namespace stallview::record
