#pragma once

#include "core/ctf/packets/recording.h"

#include <set>

namespace stallview {

/// What ctf::openRecording() needs to find a trace's events again.
struct EventSource {
    std::vector<ctf::TraceFolder> folders;
    ctf::Selection selection = ctf::Selection::Found;
    /// Keeps the files of an unpacked archive in place.
    std::shared_ptr<const void> unpacked;
    /// The stream files in which the load met a packet that cannot be decoded, and said so.
    std::set<QString> damagedFiles;
};

} // namespace stallview
