#pragma once

#include "ui/timeline/scene.h"

namespace stallview::ui {

Ticks rulerTicks(const Scene& scene);
void paintRuler(Canvas& canvas, const Scene& scene, const Ticks& ticks);

} // namespace stallview::ui
