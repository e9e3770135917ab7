#pragma once

#include "core/source/trace_source.h"

#include <span>

namespace stallview {

using TraceFormats = std::span<const TraceFormat* const>;

/// Every format of trace that can be opened.
TraceFormats traceFormats();

} // namespace stallview
