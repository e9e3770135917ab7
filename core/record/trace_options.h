#pragma once

#include "core/model/time.h"

#include <optional>

namespace stallview::record {

/// All of the machine's, whichever this process may use: each gets buffers.
int onlineCpus();

/// What a tracer is to record, besides the events that every view needs.
struct TraceOptions {
    static constexpr int leastBufferMiB = 4;

    /// Page faults, allocations and frees can outnumber all other events.
    bool pages = false;
    bool stacks = false;
    /// Set for a flight recorder, whose buffers are overwritten until they are saved.
    std::optional<Duration> keep;
    std::optional<int> chosenBufferMiB;
    int cpus = onlineCpus();

    /// For each CPU, and a power of two. The buffers are pinned in kernel memory, so by default all stay within 512
    /// MiB.
    int bufferMiB() const;
};

} // namespace stallview::record
