#pragma once

#include "core/model/result.h"
#include "core/model/trace.h"

#include <functional>
#include <stop_token>

namespace stallview::load {

/// For a file that was unpacked to another place, the path that it would have beside its archive.
using UserPath = std::function<QString(const QString&)>;

/// Reads the files, sorts them into JVMs, puts those on the trace's clock and gives their threads their Java names.
/// With a kernel trace, unusable files become diagnostics and the extent stays. With none, it sets that, and fails
/// when nothing is usable. `offset` replaces the clock fit: it is added to the recorded timestamps.
/// Without `showsBookmarks` it saves the memory of the landmarks by which they find their place in a log.
std::optional<Error> attachJvms(Trace& trace, const QStringList& files, std::optional<Duration> offset,
                                const std::stop_token& stop, const UserPath& userPath = {}, bool showsBookmarks = true);

} // namespace stallview::load
