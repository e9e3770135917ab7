#include "core/record/stop_signals.h"

namespace stallview::record {

StopSignals::StopSignals()
{
    // If the caller left this ignored, a child's end could not be waited for.
    std::signal(SIGCHLD, SIG_DFL);
    sigemptyset(&m_held);
    for (const int number : {SIGINT, SIGQUIT, SIGTERM, SIGUSR1})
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
    for (int number = 0; (number = sigtimedwait(&m_held, nullptr, &noWait)) > 0;)
        found |= !Arrival{number}.asksToSave();
    return found;
}

bool StopSignals::isAnyPending()
{
    sigset_t pending;
    return sigpending(&pending) == 0 && (sigismember(&pending, SIGINT) == 1 || sigismember(&pending, SIGTERM) == 1);
}

std::optional<StopSignals::Arrival> StopSignals::wait()
{
    sigset_t awaited = m_held;
    sigaddset(&awaited, SIGCHLD);
    sigset_t before;
    sigprocmask(SIG_BLOCK, &awaited, &before);
    constexpr timespec timeout{0, 200'000'000};
    siginfo_t arrived{};
    const int number = sigtimedwait(&awaited, &arrived, &timeout);
    sigprocmask(SIG_SETMASK, &before, nullptr);
    // QProcess may be waiting for it too.
    if (number == SIGCHLD)
        std::raise(SIGCHLD);
    if (number < 0 || number == SIGCHLD)
        return {};
    return Arrival{number, arrived.si_code == SI_KERNEL && number != SIGHUP};
}

} // namespace stallview::record
