#pragma once

#include "core/model/trace.h"

namespace stallview::analysis {

/// As top shows it: 20 plus the nice value, or minus one minus the real-time priority. Lower is more urgent.
enum class Priority : std::int32_t {};

/// The priority with which the thread was last switched in, up to and including the time.
std::optional<Priority> priorityAt(const Trace& trace, ThreadId thread, Time time);

inline bool isRealTime(std::optional<Priority> priority)
{
    return priority && valueOf(*priority) < 0;
}

/// "RT 80", "nice 0" or "deadline".
QString priorityText(Priority priority);

} // namespace stallview::analysis
