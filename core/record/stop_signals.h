#pragma once

#include <QtGlobal>

#include <csignal>
#include <optional>

namespace stallview::record {

/// Holds back Ctrl+C, Ctrl+\, SIGTERM, SIGHUP and SIGUSR1 while it lives, so that they can be acted on in order.
/// For a program of one thread.
class StopSignals {
public:
    struct Arrival {
        int number = 0;
        /// The terminal sends those to the command too.
        bool isFromKeyboard = false;

        bool asksToSave() const { return number == SIGUSR1; }
    };

    StopSignals();
    ~StopSignals();
    Q_DISABLE_COPY_MOVE(StopSignals)

    /// Whether any that asks to stop has arrived since the last call.
    bool takePending();
    /// Whether Ctrl+C or SIGTERM is being held back.
    static bool isAnyPending();
    /// Returns nothing after a fifth of a second, or when a child has ended.
    std::optional<Arrival> wait();

    /// The mask that children must start with.
    const sigset_t& originalMask() const { return m_originalMask; }

private:
    sigset_t m_held{};
    sigset_t m_originalMask{};
};

} // namespace stallview::record
