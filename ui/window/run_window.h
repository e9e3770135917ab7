#pragma once

#include "core/load/loader.h"

namespace stallview::ui {

/// Shows the main window, with the request's paths or else the welcome page, until it is closed. It compares
/// the recording at `before`, if any, with theirs.
int runWindow(const load::LoadRequest& request, const QStringList& before);

} // namespace stallview::ui
