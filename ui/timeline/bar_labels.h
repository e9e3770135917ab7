#pragma once

#include "ui/row_items.h"
#include "ui/timeline/frame.h"

#include <functional>

// The words on bars that are wide enough. These probe the row every few pixels, and never walk its events.

namespace stallview {

void labelThreadStates(Canvas& canvas, const Frame& frame, const Thread& thread, const Stacks& stacks,
                       const QRectF& bar);
/// Also parts the turns of different threads by a fine line.
void labelCpuTurns(Canvas& canvas, const Frame& frame, const Cpu& cpu, const QRectF& bar);
void labelJvmItems(Canvas& canvas, const Frame& frame, const QRectF& bar, const QColor& textColor,
                   const std::function<std::optional<JvmItem>(Time)>& itemAt);

/// The colour of words on a full-height bar.
QColor barTextColor(const Theme& colors);

} // namespace stallview
