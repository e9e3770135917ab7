#pragma once

#include "ui/view_state.h"

class QWidget;

namespace stallview::ui {

/// Asks where, and saves a report on the selected range or else the whole recording. Returns its path, or nothing.
QString askAndSaveReport(const ViewState& view, QWidget* parent);

} // namespace stallview::ui
