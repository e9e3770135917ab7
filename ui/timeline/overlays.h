#pragma once

#include "ui/timeline/frame.h"

namespace stallview {

/// What lies across rows: the part not loaded yet, selections, the path, arrows, the time cursor and bookmarks.
void paintOverlays(Canvas& canvas, const Frame& frame);

} // namespace stallview
