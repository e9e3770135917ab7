#pragma once

#include "core/model/result.h"
#include "core/record/request.h"
#include "core/record/stop_signals.h"

namespace stallview::record {

/// The user's command. With no words there is none, and it never ends.
class RecordedCommand {
public:
    explicit RecordedCommand(QStringList words) : m_words(std::move(words)) {}

    std::optional<Error> check() const;
    std::optional<Error> start(const sigset_t& mask);
    Tid pid() const { return static_cast<Tid>(m_pid); }
    bool hasEnded();
    /// Unless the terminal has sent it to both.
    void passOn(StopSignals::Arrival signal);
    /// For when recording is over. Another signal ends the wait. Warns if the command has failed.
    void awaitEnd(StopSignals& stopSignals, const Tell& tell);

private:
    QStringList m_words;
    pid_t m_pid = 0;
    std::optional<int> m_status;
    bool m_isAskedToEnd = false;
};

} // namespace stallview::record
