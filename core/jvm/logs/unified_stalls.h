#pragma once

#include "core/model/jvm_events.h"

#include <string_view>

namespace stallview {

/// What a line of a unified log says about a thread that the collector held up.
struct StallLine {
    AllocationStall::Kind kind = AllocationStall::Kind::Allocation;
    std::string_view thread;
    Duration length{};
    /// The time up to the line in which that happened.
    Duration period{};
};

/// Shenandoah writes it after each cycle, above a line for each thread that it paced.
inline constexpr std::string_view pacingHeading = "Allocation pacing accrued:";

/// Reads ZGC's "Allocation Stall (main) 40.443ms" and Shenandoah's "107 of 18048 ms (  0.6%): main".
std::optional<StallLine> parseStallLine(std::string_view message);

} // namespace stallview
