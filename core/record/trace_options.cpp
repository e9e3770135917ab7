#include "core/record/trace_options.h"

#include <bit>

#include <unistd.h>

namespace stallview::record {

int onlineCpus()
{
    return static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
}

int TraceOptions::bufferMiB() const
{
    const int usual = std::clamp(512 / std::max(cpus, 1), leastBufferMiB, keep ? 64 : 32);
    return static_cast<int>(std::bit_floor(static_cast<unsigned>(chosenBufferMiB.value_or(usual))));
}

} // namespace stallview::record
