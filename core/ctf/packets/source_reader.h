#pragma once

#include "core/ctf/packets/source.h"

#include <stop_token>

namespace stallview::ctf {

/// A folder with a `metadata` file, and the other files in it that may be streams.
struct TraceFolder {
    QString path;
    QStringList files;
};

/// Reads the metadata and packet headers, and joins the chunks of each trace. What cannot be used is left out,
/// with the reason among the diagnostics. The traces are not yet sorted into hosts.
Recording readSources(const std::vector<TraceFolder>& folders, const std::stop_token& stop);

} // namespace stallview::ctf
