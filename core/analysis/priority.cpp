#include "core/analysis/priority.h"

namespace stallview::analysis {

std::optional<Priority> priorityAt(const Trace& trace, ThreadId thread, Time time)
{
    // Real-time priorities begin at 1, so this is what an event without the field leaves.
    constexpr int notRecorded = -1;
    const SchedMark* const run = isThread(thread) ? trace.thread(thread).lastMark(SchedMark::Kind::Run, time) : nullptr;
    return run && run->priority() != notRecorded ? std::optional(Priority{run->priority()}) : std::nullopt;
}

QString priorityText(Priority priority)
{
    const int value = valueOf(priority);
    if (value < -100)
        return "deadline";
    return value < 0 ? "RT " + QString::number(-1 - value) : "nice " + QString::number(value - 20);
}

} // namespace stallview::analysis
