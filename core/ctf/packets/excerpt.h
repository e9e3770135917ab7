#pragma once

#include "core/model/time.h"

#include <string_view>

namespace stallview::ctf {

/// What an event says that still holds long after it.
enum class Naming : std::uint8_t {
    Nothing,
    /// A fork, exec or exit, or a library that is loaded.
    Change,
    Statedump,
};

inline Naming namingOf(std::string_view event)
{
    if (event.starts_with("lttng_statedump_") || event.starts_with("lttng_ust_statedump:"))
        return Naming::Statedump;
    const bool isChange = event == "sched_process_fork" || event == "sched_process_exec" ||
                          event == "sched_process_exit" || event == "sched_process_free" ||
                          event.starts_with("lttng_ust_lib:") || event.starts_with("lttng_ust_dl:");
    return isChange ? Naming::Change : Naming::Nothing;
}

/// Which of a trace's events count: those of a range and, outside it, those that name its threads and code.
struct Excerpt {
    TimeRange range{Time::min(), Time::max()};
    /// Just after the recording's first event. That is kept, so that "1.5s" means what it does in the whole.
    Time originEnd = Time::min();
    /// Every naming event before this is kept. It is not after the range's beginning.
    Time namesEnd = Time::min();
    /// A statedump's events before this are kept, even after the range.
    Time statedumpEnd = Time::min();

    bool isWhole() const { return range.begin == Time::min(); }
    /// From here on, only the range counts.
    Time headEnd() const { return std::max({originEnd, namesEnd, statedumpEnd}); }
    bool keeps(Time time, Naming naming) const
    {
        return range.contains(time) || time < originEnd || (naming != Naming::Nothing && time < namesEnd) ||
               (naming == Naming::Statedump && time < statedumpEnd);
    }
};

} // namespace stallview::ctf
