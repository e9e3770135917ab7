#pragma once

#include "ui/view_state.h"

// The ways of moving about that need no pixels. Each does nothing while no trace is open.

namespace stallview::ui {

/// A factor under 1 zooms in. The anchor keeps its place.
void zoomAround(ViewState& view, Time anchor, double factor);
/// By a share of the visible range; to the left if negative.
void panBy(ViewState& view, double share);
/// To the selected range, or else the selected state, or else the marked range.
void zoomToSelection(ViewState& view);

enum class Direction : std::uint8_t { Previous, Next };

/// Selects the neighbour of the selected state, and pans to it. It can also widen the selected range to hold both.
void stepState(ViewState& view, Direction direction, bool extendsRange);

/// The wake-up that belongs to the selected state, if a thread did it. May be null.
const SchedMark* selectedWakeByThread(const ViewState& view);
void jumpToWaker(ViewState& view);

bool hasMinuteOfStops(const Trace& trace);
/// To the minute in which a JVM stood still the longest, under a sentence that says how long.
void jumpToWorstMinute(ViewState& view);

/// As parseTime() does, in the zone that the view shows. A number too small for epoch nanoseconds is seconds.
Result<Time> parseTimeIn(const ViewState& view, const QString& text);

} // namespace stallview::ui
