#pragma once

#include "core/kernel/tracker.h"

namespace stallview::trackers {

/// Whether the program itself emits these events, and they are for spans and marks. The tracer's statedump is not, nor
/// is what other trackers read, such as function calls.
bool areApplicationEvents(const kernel::Subscription& events);

/// Whether they are a kernel's events, with no context switches to make states of them. That can still change until
/// the first event, so look at EventOrigin::hasSwitches again for each.
bool areKernelEventsWithoutStates(const kernel::Subscription& events);

} // namespace stallview::trackers
