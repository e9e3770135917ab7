#pragma once

#include "ui/timeline/scene.h"

namespace stallview::ui {

/// What lies across rows: the part not loaded yet, selections, the path, arrows, the time cursor and bookmarks.
void paintOverlays(Canvas& canvas, const Scene& scene);

} // namespace stallview::ui
