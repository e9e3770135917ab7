#pragma once

#include <QtGlobal>

#include <csignal>
#include <optional>

namespace stallview::record {

/// Holds back Ctrl+C, Ctrl+\, SIGTERM and SIGHUP while it lives, so that they can be acted on in order.
/// For a program of one thread.
class StopSignals {
public:
    StopSignals();
    ~StopSignals();
    Q_DISABLE_COPY_MOVE(StopSignals)

    /// Whether any has arrived since the last call.
    bool takePending();

    /// Waits for the child's end and returns its status, as waitpid gives it. A signal ends the wait with no
    /// status, and is passed on to the child unless the terminal sent it to both.
    std::optional<int> waitFor(pid_t child);

    /// The mask that children must start with.
    const sigset_t& originalMask() const { return m_originalMask; }

private:
    sigset_t m_held{};
    sigset_t m_originalMask{};
};

} // namespace stallview::record
