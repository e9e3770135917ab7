#pragma once

#include "core/source/trace_source.h"

namespace stallview::ftrace {

/// trace-cmd's trace.dat, versions 6 and 7.
extern const source::TraceFormat datTraceFormat;

} // namespace stallview::ftrace
