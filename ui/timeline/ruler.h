#pragma once

#include "ui/timeline/frame.h"

namespace stallview {

Ticks rulerTicks(const Frame& frame);
void paintRuler(Canvas& canvas, const Frame& frame, const Ticks& ticks);

} // namespace stallview
