#pragma once

#include "core/files/file_output.h"
#include "core/model/result.h"

#include <functional>
#include <optional>

namespace stallview::files {

/// Replaces the file only once all of the new one is on the disk. Links to it and its permissions stay. A device or
/// a pipe is written to as it is. To give up, `write` calls FileOutput::fail().
[[nodiscard]] std::optional<Error> saveFile(const QString& path, const std::function<void(FileOutput&)>& write);

} // namespace stallview::files
