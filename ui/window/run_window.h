#pragma once

#include "core/load/loader.h"

namespace stallview::ui {

/// Shows the main window, with the request's paths or else the welcome page, until it is closed.
int runWindow(const load::LoadRequest& request);

} // namespace stallview::ui
