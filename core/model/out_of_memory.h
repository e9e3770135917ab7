#pragma once

#include "core/model/result.h"

#include <functional>
#include <optional>

namespace stallview {

/// Runs the work, and gives an error if the system refuses it memory or a thread.
[[nodiscard]] std::optional<Error> catchOutOfMemory(const std::function<void()>& work);

} // namespace stallview
