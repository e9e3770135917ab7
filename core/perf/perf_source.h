#pragma once

#include "core/source/trace_source.h"

namespace stallview::perf {

/// What `perf record` writes, to a file or to a pipe.
extern const source::TraceFormat perfDataFormat;

} // namespace stallview::perf
