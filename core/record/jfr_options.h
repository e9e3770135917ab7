#pragma once

#include "core/model/result.h"
#include "core/record/trigger.h"

#include <vector>

namespace stallview::record {

/// Every JVM reads this variable, so it reaches those that a script or a build tool starts.
inline constexpr const char* javaOptionsVariable = "JAVA_TOOL_OPTIONS";

/// The variable's present value, plus options that make each JVM leave a JFR file of its own in the folder.
Result<QString> javaOptionsForRecording(const QString& folder);

/// The path of the settings file, if it is there.
Result<QString> jfrSettingsFile();
/// Its content, with whatever more the triggers need.
Result<QByteArray> jfrSettingsFor(const std::vector<Trigger>& triggers);

} // namespace stallview::record
