#pragma once

#include "core/source/trace_source.h"

#include <span>

namespace stallview::load {

using TraceFormats = std::span<const source::TraceFormat* const>;

/// Every format of trace that can be opened.
TraceFormats traceFormats();

} // namespace stallview::load
