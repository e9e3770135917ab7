#pragma once

#include "core/model/jvm_settings.h"

#include <string_view>

namespace stallview::jvm {

/// For a line of a unified log's header, such as "Heap Max Capacity: 128M". Any other line is passed over.
void readLoggedSetting(std::string_view message, JvmSettings& settings);

/// From a JDK 8 log's line "CommandLine flags: ...".
JvmSettings settingsOfFlagLine(std::string_view line);

} // namespace stallview::jvm
