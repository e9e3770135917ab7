#pragma once

#include "core/tracepoints/record.h"

namespace stallview::ftrace {

/// "  bash-501  (  501) [002] d..2.  98.182141: sched_switch: prev_comm=...", where the pid and flags are optional.
/// `trace-cmd report -l` writes the CPU and flags as "2d..2.".
struct EventLine {
    /// Empty where the tracer did not know it.
    std::string_view comm;
    int tid = kernel::Event::absent;
    int pid = kernel::Event::absent;
    int cpu = 0;
    Time time;
    /// Whether the time is a whole number, as that of a counter clock is.
    bool isCounted = false;
    /// The kernel writes "sys_read(fd: 3)" for the event sys_enter_read, which is then "sys_enter_" and "read".
    std::string_view namePrefix;
    std::string_view name;
    std::string_view body;
};

std::optional<EventLine> parseEventLine(std::string_view line);

/// "CPU:2 [LOST 17 EVENTS]", or trace-cmd's "CPU:2 [17 EVENTS DROPPED]".
struct LossLine {
    int cpu = 0;
    /// Zero if it does not say.
    std::uint64_t events = 0;
};

std::optional<LossLine> parseLossLine(std::string_view line);

/// The function or address in a line of a stack, such as " => schedule+0x5d/0xe0".
std::optional<std::string_view> parseFrameLine(std::string_view line);

/// Whether it is blank, a comment, or one that the tools write before the events.
bool isRemark(std::string_view line);

} // namespace stallview::ftrace
