#pragma once

#include "core/analysis/explanation.h"
#include "ui/theme.h"

namespace stallview::ui {

/// That of the state or span which shows the cause on the timeline, where there is one.
QColor causeColor(analysis::Cause cause, const Theme& colors = theme());

} // namespace stallview::ui
