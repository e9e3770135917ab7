#pragma once

#include "core/analysis/critical_path.h"

namespace stallview::analysis {

/// What a thread did from some time until it next blocked.
struct Interlude {
    /// The whole of that next wait.
    PathSegment next;
    Duration inUserSpace{};
    /// Whether it made a system call that is not that of the next wait, and that the test does not allow.
    bool madeOtherCalls = false;
};

/// None if the thread does much, or the trace loses sight of it, before it blocks.
std::optional<Interlude> interludeFrom(const Trace& trace, ThreadId thread, Time time,
                                       const std::function<bool(NameId)>& allowsCall = {});

/// What follows this whole wait, if that leads straight back into the same call on the same file or futex.
std::optional<Interlude> interludeAfterPiece(const Trace& trace, const PathSegment& piece);

} // namespace stallview::analysis
