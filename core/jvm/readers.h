#pragma once

#include "core/jvm/recording.h"
#include "core/model/result.h"

#include <span>

namespace stallview {

using FileBytes = std::span<const std::byte>;

/// How much of a file's start looksLikeJvmFile() wants. Application output may come before a log's first line.
inline constexpr std::size_t jvmSniffBytes = std::size_t{256} << 10;

/// True also for formats that are known but not read.
bool looksLikeJvmFile(FileBytes start);

/// Tells the format from the content and calls its reader. The error does not name the file.
Result<JvmReading> readJvmFile(FileBytes bytes, const JvmReadOptions& options = {});

// Each reader takes any bytes. The text readers expect UTF-8.
JvmReading readJfr(FileBytes bytes, const JvmReadOptions& options = {});
JvmReading readUnifiedLog(FileBytes bytes, const JvmReadOptions& options = {});
JvmReading readJdk8Log(FileBytes bytes, const JvmReadOptions& options = {});
JvmReading readVerboseGc(FileBytes bytes, const JvmReadOptions& options = {});

} // namespace stallview
