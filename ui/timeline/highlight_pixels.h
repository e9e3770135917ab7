#pragma once

#include "ui/theme.h"
#include "ui/timeline/time_scale.h"

#include <span>

namespace stallview::ui {

struct PixelStretch {
    double left = 0;
    double right = 0;

    double width() const { return right - left; }
};

/// Where the ranges, which are in order and apart, lie on the scale. Each is wide enough to be seen, and those that
/// then touch are one. It costs a search for each pixel at most.
std::vector<PixelStretch> highlightStretches(std::span<const TimeRange> ranges, const TimeScale& scale);

/// No state has it.
QColor highlightColor(const Theme& colors);

} // namespace stallview::ui
