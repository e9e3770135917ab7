#pragma once

#include "core/jvm/recording.h"

#include <string_view>

namespace stallview::jvm {

/// What a log line says about a thread that the collector held up. JDK 8 has the same lines on pacing.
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

/// `now` and `writer` are the time of the line and the thread that wrote it.
void addStall(JvmRecording& recording, const StallLine& line, Time now, Tid writer);

} // namespace stallview::jvm
