#pragma once

#include "core/model/result.h"

namespace stallview::record {

/// Every JVM reads this variable, so it reaches those that a script or a build tool starts.
inline constexpr const char* javaOptionsVariable = "JAVA_TOOL_OPTIONS";

/// The variable's present value, plus options that make each JVM leave a JFR file of its own in the folder.
Result<QString> javaOptionsForRecording(const QString& folder);

} // namespace stallview::record
