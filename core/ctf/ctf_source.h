#pragma once

#include "core/source/range_choice.h"
#include "core/source/trace_source.h"

namespace stallview::ctf {

/// The Common Trace Format, which LTTng writes.
extern const source::TraceFormat commonTraceFormat;

/// A source that decodes one range, and before it just what names the threads and code.
std::shared_ptr<const source::TraceSource> openRange(TraceFileSet folders, source::RangeChoice range);

} // namespace stallview::ctf
