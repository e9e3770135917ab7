#pragma once

#include "core/model/event_source.h"

namespace stallview::jvm {

/// Whether a JVM that is placed on the timeline has a flight recording.
bool hasFlightEvents(const Trace& trace);

/// Lists the events of those recordings in time order with the tracer's, which may be null. Opening reads them once.
Result<std::shared_ptr<const EventDecoder>>
openFlightEvents(const TracePtr& trace, std::shared_ptr<const EventDecoder> traced, const std::stop_token& stop);

} // namespace stallview::jvm
