#pragma once

#include "core/ctf/packets/source.h"

namespace stallview::ctf {

struct IndexedFile {
    StreamFile file;
    /// With at least one packet.
    PacketIndex index;
};

/// Joins the files of one trace into streams, in order of CPU. Packets that several files repeat, as copies and
/// successive snapshots do, count once. A file with a damaged header never displaces a sound one.
std::vector<Stream> assembleStreams(std::vector<IndexedFile> files, std::vector<Diagnostic>& problems);

} // namespace stallview::ctf
