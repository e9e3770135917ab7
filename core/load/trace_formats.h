#pragma once

#include "core/source/trace_source.h"

#include <span>

namespace stallview::load {

using TraceFormats = std::span<const source::TraceFormat* const>;

/// Every format of trace that can be opened. Of those in one folder, the first in this list is.
TraceFormats traceFormats();

} // namespace stallview::load
