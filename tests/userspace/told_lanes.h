#pragma once

#include "core/model/trace.h"

namespace stallview::test {

/// A span with its level.
struct PlacedSpan {
    const Lane* lane = nullptr;
    std::size_t level = 0;
    Span span;
};

/// Lane by lane, each in order of begin and level.
std::vector<PlacedSpan> spansOf(const Trace& trace);
/// "id=1 kind=browse".
QString toldFields(const Trace& trace, const PlacedSpan& placed);
/// "5: a 0-30, .b 10-20 id=1 | 6: c ?40-50, mark 60", by tid or title. A dot is a level, and "?" a missing end.
QString toldLanes(const Trace& trace);

} // namespace stallview::test
