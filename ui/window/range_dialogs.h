#pragma once

#include "core/load/loader.h"
#include "ui/view_state.h"

class QWidget;

namespace stallview::ui {

/// Asks for a trace and the range of it to open, beginning with the request's own. Returns whether the user chose.
bool askForRangeToOpen(load::LoadRequest& request, QWidget* parent);

/// Asks where to save the selected range as a trace of its own, saves it, and says what it contains. The request is the
/// one that loaded the view's trace.
void saveSelectedRange(const ViewState& view, load::LoadRequest request, QWidget* parent);

} // namespace stallview::ui
