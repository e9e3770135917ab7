#pragma once

#include "core/model/result.h"

#include <optional>
#include <stop_token>

namespace stallview {

/// By content: tar or zip, or any file compressed with gzip, xz, bzip2 or zstd.
bool isArchive(const QString& path);

/// Writes the archive's regular files into the folder, and nothing anywhere else. A lone compressed file keeps its
/// name, less the ending. It stops after about `atMost` bytes, if given. On an error, what was unpacked stays.
std::optional<Error> unpackArchive(const QString& path, const QString& folder, const std::stop_token& stop,
                                   std::optional<qint64> atMost = std::nullopt);

} // namespace stallview
