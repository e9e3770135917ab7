#pragma once

#include "core/model/result.h"

#include <optional>

namespace stallview::record {

/// Copies the names of the kernel's code into the folder, unless its addresses are hidden from this user.
std::optional<Error> copyKernelSymbols(const QString& folder);

} // namespace stallview::record
