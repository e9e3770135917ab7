#pragma once

#include "core/model/trace.h"

#include <functional>

namespace stallview::load {

// A cache file is the chunks of a trace's columns, then this directory of everything else.

QByteArray writeCacheDirectory(const Trace& trace, const std::function<qint64(const void*)>& offsetOf);

/// The trace's columns point into the chunks. Nothing if the directory is not sound.
std::optional<Trace> readCacheDirectory(const QByteArray& directory, std::span<const std::byte> chunks);

} // namespace stallview::load
