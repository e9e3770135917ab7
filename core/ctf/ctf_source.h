#pragma once

#include "core/source/trace_source.h"

namespace stallview::ctf {

/// The Common Trace Format, which LTTng writes.
extern const source::TraceFormat commonTraceFormat;

} // namespace stallview::ctf
