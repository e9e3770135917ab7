#include "core/analysis/worst_minute.h"

#include "core/model/text.h"

namespace stallview::analysis {

std::optional<WorstMinute> worstMinuteOf(const JvmScope& scope)
{
    const Jvm& jvm = *scope.jvm;
    const TimeRange all = scope.range.clippedTo(jvm.extent);
    if (all.length() < 1min || jvm.timeBase == JvmTimeBase::None)
        return std::nullopt;
    WorstMinute worst;
    // It begins with a stop, or else ends the range.
    for (const JvmStop& stop : eventsOverlapping(jvm.stops, all)) {
        const Time begin = std::clamp(stop.range.begin, all.begin, all.end - 1min);
        if (const Duration inside = jvm.covered.stops.within({begin, begin + 1min}); inside > worst.stopped)
            worst = {{begin, begin + 1min}, inside};
    }
    if (worst.stopped == 0ns)
        return std::nullopt;
    worst.phrase = "stood still for " + formatShare(toSeconds(worst.stopped) / toSeconds(1min)) +
                   " of its worst minute, in " + counted(eventsOverlapping(jvm.stops, worst.range).size(), "stop") +
                   ", against " + formatShare(toSeconds(jvm.covered.stops.within(all)) / toSeconds(all.length())) +
                   " overall.";
    return worst;
}

} // namespace stallview::analysis
