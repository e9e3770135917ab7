#pragma once

#include "core/jvm/recording.h"

namespace stallview::jvm {

/// The phases that a log tells of before it tells of their pause.
class LoggedPhases {
public:
    /// `end` is absent where the line is not written at the phase's end.
    void add(const PausePhase& phase, std::optional<Time> end = std::nullopt);
    /// Gives them to the JVM's last pause, unless they take longer than it does and so cannot be just its own.
    void giveToLastPause(Jvm& jvm);
    void clear() { m_waiting.clear(); }

private:
    struct Waiting {
        PausePhase phase;
        std::optional<Time> end;
    };

    std::vector<Waiting> m_waiting;
};

} // namespace stallview::jvm
