#include "core/analysis/explanation.h"

namespace stallview::analysis {

QString causeName(Cause cause)
{
    static constexpr std::array<const char*, causeCount> names{
        "own-work", "cpu-contention", "throttled", "interrupts", "lock",   "priority-inversion", "peer", "disk",
        "memory",   "network",        "sleep",     "gc",         "unknown"};
    return names.at(indexOf(cause));
}

void Explanation::absorbRounding()
{
    *std::ranges::max_element(timeByCause) +=
        range.length() - std::accumulate(timeByCause.begin(), timeByCause.end(), 0ns);
}

} // namespace stallview::analysis
