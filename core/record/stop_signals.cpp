#include "core/record/stop_signals.h"

#include <sys/wait.h>

namespace stallview::record {

StopSignals::StopSignals()
{
    // If the caller left this ignored, a child's end could not be waited for.
    std::signal(SIGCHLD, SIG_DFL);
    sigemptyset(&m_held);
    for (const int number : {SIGINT, SIGQUIT, SIGTERM})
        sigaddset(&m_held, number);
    struct sigaction onHangUp {};
    sigaction(SIGHUP, nullptr, &onHangUp);
    const bool isUnderNohup = onHangUp.sa_handler == SIG_IGN;
    if (!isUnderNohup)
        sigaddset(&m_held, SIGHUP);
    sigprocmask(SIG_BLOCK, &m_held, &m_originalMask);
}

StopSignals::~StopSignals()
{
    takePending();
    sigprocmask(SIG_SETMASK, &m_originalMask, nullptr);
}

bool StopSignals::takePending()
{
    constexpr timespec noWait{};
    bool found = false;
    while (sigtimedwait(&m_held, nullptr, &noWait) > 0)
        found = true;
    return found;
}

std::optional<int> StopSignals::waitFor(pid_t child)
{
    sigset_t awaited = m_held;
    sigaddset(&awaited, SIGCHLD);
    sigset_t before;
    sigprocmask(SIG_BLOCK, &awaited, &before);
    std::optional<int> ended;
    for (;;) {
        if (int status = 0; waitpid(child, &status, WNOHANG) != 0) {
            ended = status;
            break;
        }
        siginfo_t arrived{};
        const int number = sigwaitinfo(&awaited, &arrived);
        if (number < 0 || number == SIGCHLD)
            continue;
        const bool isFromKeyboard = arrived.si_code == SI_KERNEL && number != SIGHUP;
        if (!isFromKeyboard)
            kill(child, number);
        break;
    }
    sigprocmask(SIG_SETMASK, &before, nullptr);
    return ended;
}

} // namespace stallview::record
