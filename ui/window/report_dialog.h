#pragma once

#include "core/analysis/comparison.h"
#include "ui/view_state.h"

class QWidget;

namespace stallview::ui {

/// Asks where, and saves a report on the selected range or else the whole recording, with the comparison if there is
/// one. Returns its path, or nothing.
QString askAndSaveReport(const ViewState& view, const std::optional<analysis::ComparedSides>& compared,
                         QWidget* parent);

} // namespace stallview::ui
