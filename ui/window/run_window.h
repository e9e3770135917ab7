#pragma once

#include "core/load/loader.h"

namespace stallview {

/// Shows the main window, with the request's paths or else the welcome page, until it is closed.
int runWindow(const LoadRequest& request);

} // namespace stallview
