#pragma once

#include "core/model/result.h"

#include <optional>
#include <stop_token>

namespace stallview::load {

/// By content: tar or zip, or any file compressed with gzip, xz, bzip2, zstd or lz4.
bool isArchive(const QString& path);

/// "logs/gc.log.0" for "logs/gc.log.0.gz".
QString withoutArchiveEnding(const QString& path);

/// How much of an archive to unpack.
enum class Portion : std::uint8_t {
    All,
    /// The start of its first file.
    Glimpse,
    /// Its first file.
    FirstFile,
};

struct Unpacked {
    /// The paths of the files written. A lone compressed file keeps its name, less the ending.
    QStringList files;
    /// Whether a file was met beyond the portion. A glimpse does not look.
    bool hasMore = false;
    /// What was unpacked before it stays.
    std::optional<Error> error;
};

/// Writes the archive's regular files into the folder, and nothing anywhere else.
Unpacked unpackArchive(const QString& path, const QString& folder, Portion portion, const std::stop_token& stop);

} // namespace stallview::load
