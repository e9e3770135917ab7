#pragma once

#include "core/model/trace.h"

namespace stallview::report {

/// A span's name and the fields that label it, in brief: "Monitor  Inventory".
QString spanLabel(const Span& span, const Lane& lane, const Trace& trace);

} // namespace stallview::report
