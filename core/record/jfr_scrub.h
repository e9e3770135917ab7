#pragma once

#include "core/model/result.h"

#include <optional>

namespace stallview::record {

/// Overwrites the environment variables in the JFR files that a recording has left in its folder.
/// Our settings ask for none, but all of a JVM's recordings share their events, so another one can bring them in.
std::optional<Error> scrubEnvironment(const QString& folder);

} // namespace stallview::record
