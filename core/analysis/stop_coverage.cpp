#include "core/analysis/stop_coverage.h"

namespace stallview::analysis {

std::optional<Duration> unseenPartOfStops(const JvmScope& scope)
{
    const Jvm& jvm = *scope.jvm;
    const auto thresholdOf = [&](const char* type) {
        const auto found = jvm.recorded.flightEvents.find(type);
        return found == jvm.recorded.flightEvents.end() ? std::nullopt : std::optional(found->second.threshold);
    };
    const std::optional<Duration> reaching = thresholdOf("jdk.SafepointBegin");
    // A safepoint that the flight recording would have left out comes from a log, and a log has them all.
    const bool areLogged = std::ranges::any_of(jvm.stops, [&](const JvmStop& stop) {
        return stop.isSafepoint && (!reaching || stop.range.length() < *reaching);
    });
    if (areLogged && std::ranges::all_of(eventsOverlapping(jvm.stops, scope.range), &JvmStop::isSafepoint))
        return 0ns;
    const std::optional<Duration> working =
        thresholdOf("jdk.SafepointEnd") == 0ns ? 0ns : thresholdOf("jdk.ExecuteVMOperation");
    return reaching && working ? std::optional(saturatedSum(*reaching, *working)) : std::nullopt;
}

} // namespace stallview::analysis
