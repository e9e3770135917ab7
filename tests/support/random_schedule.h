#pragma once

#include "core/model/state.h"
#include "tests/support/ctf_writer.h"

#include <optional>

namespace stallview::test {

struct ScheduleShape {
    int cpus = 3;
    int threads = 8;
    int steps = 3000;
    /// Of the steps, the share that falls to CPU 0 on top of its fair one.
    double bias = 0;
};

/// What a simulated kernel really did.
struct Schedule {
    /// By tid, each change of state, from the thread's fork on. No state stands for its death.
    std::map<int, std::vector<std::pair<std::int64_t, std::optional<State>>>> changes;
};

/// Simulates forks, exits, wake-ups, switches, system calls and nested interrupts, and writes their events.
Schedule simulateSchedule(CtfWriter& writer, const ScheduleShape& shape, unsigned seed);

} // namespace stallview::test
