#pragma once

#include "core/model/trace.h"

#include <span>

namespace stallview::analysis {

struct HotFunction {
    NameId name = NameId::None;
    /// Its most frequent stack, where it comes from samples.
    StackId stack = StackId::None;
    double share = 0;
};

/// The function in which the thread itself spent the most of these times, by CPU samples or else by traced calls.
/// The ranges are in order and apart.
std::optional<HotFunction> hottestFunction(const Trace& trace, ThreadId thread, std::span<const TimeRange> ranges);
/// The same by traced calls alone, which also hold the time that the thread waited.
std::optional<HotFunction> longestCalled(const Trace& trace, ThreadId thread, std::span<const TimeRange> ranges);

/// So many moments, evenly spaced over ranges that are in order and apart. Each is a nanosecond long.
std::vector<TimeRange> evenMoments(std::span<const TimeRange> ranges, std::int64_t count);

} // namespace stallview::analysis
