#include "core/trackers/application_events.h"

#include <algorithm>

namespace stallview::trackers {
namespace {

bool isFromKernel(const kernel::Subscription& events)
{
    const kernel::EventOrigin& origin = events.origin();
    return events.type().kind != kernel::EventKind::User &&
           (origin.hasSwitches || events.type().kind != kernel::EventKind::Other ||
            events.type().tracepoints == kernel::Tracepoints::Kernel || origin.fact("domain") == "kernel");
}

} // namespace

bool areApplicationEvents(const kernel::Subscription& events)
{
    constexpr std::array<std::string_view, 6> others{
        "lttng_ust_statedump:", "lttng_ust_lib:",         "lttng_ust_dl:",
        "lttng_ust_libc:",      "lttng_ust_cyg_profile:", "lttng_ust_cyg_profile_fast:"};
    const std::string& name = events.type().name;
    if (isFromKernel(events))
        return name == "lttng_logger";
    return std::ranges::none_of(others, [&](std::string_view provider) { return name.starts_with(provider); });
}

bool areKernelEventsWithoutStates(const kernel::Subscription& events)
{
    return !events.origin().hasSwitches && isFromKernel(events) && !areApplicationEvents(events) &&
           !events.type().name.starts_with("lttng_statedump_") && !events.type().isTraceMarker();
}

} // namespace stallview::trackers
