#include "core/analysis/priority.h"

namespace stallview::analysis {

std::optional<Priority> priorityAt(const Trace& trace, ThreadId thread, Time time)
{
    // Real-time priorities begin at 1, so this is what an event without the field leaves.
    constexpr int notRecorded = -1;
    if (!isThread(thread))
        return std::nullopt;
    const Column<SchedMark>& marks = trace.thread(thread).marks;
    for (std::size_t i = marks.firstFrom(time + 1ns); i-- > 0;) {
        if (marks[i].kind == SchedMark::Kind::Run)
            return marks[i].priority() == notRecorded ? std::nullopt : std::optional(Priority{marks[i].priority()});
    }
    return std::nullopt;
}

QString priorityText(Priority priority)
{
    const int value = valueOf(priority);
    if (value < -100)
        return "deadline";
    return value < 0 ? "RT " + QString::number(-1 - value) : "nice " + QString::number(value - 20);
}

} // namespace stallview::analysis
