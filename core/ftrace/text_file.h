#pragma once

#include "core/source/trace_source.h"

namespace stallview::ftrace {

/// What /sys/kernel/tracing/trace holds, and what `trace-cmd report`, atrace and Perfetto's traceconv print.
extern const source::TraceFormat textTraceFormat;

} // namespace stallview::ftrace
