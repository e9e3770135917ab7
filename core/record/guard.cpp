#include "core/record/guard.h"

#include <array>
#include <csignal>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

namespace stallview::record {
namespace {

[[noreturn]] void standGuard(int lifeline, const std::function<void()>& cleanUp)
{
    setsid();
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, nullptr);
    // So that `killall -9 stallview` spares it.
    prctl(PR_SET_NAME, "record-guard");
    // Any other pipe that it held open would keep another guard, or a reader of the output, waiting.
    dup2(lifeline, STDIN_FILENO);
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    closefrom(STDERR_FILENO + 1);
    if (char unused = 0; read(STDIN_FILENO, &unused, 1) == 0)
        cleanUp();
    _exit(0);
}

} // namespace

Guard::Guard(const std::function<void()>& cleanUp)
{
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        return;
    const files::FileDescriptor guardsEnd(ends[0]);
    m_lifeline = files::FileDescriptor(ends[1]);
    m_process = fork();
    if (m_process == 0)
        standGuard(guardsEnd.get(), cleanUp);
}

void Guard::leave()
{
    m_process = 0;
    m_lifeline = files::FileDescriptor();
}

Guard::~Guard()
{
    if (isPosted()) {
        kill(m_process, SIGKILL);
        waitpid(m_process, nullptr, 0);
    }
}

} // namespace stallview::record
