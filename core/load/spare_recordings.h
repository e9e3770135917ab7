#pragma once

#include "core/model/result.h"
#include "core/model/trace.h"

#include <optional>

namespace stallview::load {

/// An error if a file or folder saved under this name would replace a recording or lie inside one: in what was opened,
/// or in any other trace or JVM file. Links are followed.
[[nodiscard]] std::optional<Error> spareRecordings(const QString& target, const Trace& opened);

} // namespace stallview::load
