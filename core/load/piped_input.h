#pragma once

#include "core/model/result.h"

#include <stop_token>

namespace stallview::load {

/// The path that stands for standard input.
inline const QString standardInputPath = QStringLiteral("-");
/// What messages call it.
inline const QString standardInputName = QStringLiteral("standard input");

/// Standard input, or a pipe such as the shell's <(...).
bool isPiped(const QString& path);

/// Reads the pipe to its end, and returns a path at which this process can read that again. The copy has no name in
/// any folder, so it goes with the process however that ends. A pipe is read once; asking again gives the same copy.
/// The error does not name the pipe.
Result<QString> copyOfPipe(const QString& path, const std::stop_token& stop);

} // namespace stallview::load
