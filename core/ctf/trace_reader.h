#pragma once

#include "core/ctf/decoder_pool.h"
#include "core/model/trace.h"
#include "core/source/trace_source.h"
#include "core/trackers/tracker_settings.h"

#include <set>
#include <stop_token>

namespace stallview::ctf {

struct ReadResult {
    Trace trace;
    /// Whether the same files would give the same trace again, which a worker's death leaves in doubt.
    bool isRepeatable = true;
    /// The stream files with a packet that could not be decoded.
    std::set<QString> damagedFiles;
};

/// Decodes the whole recording and works out its states.
Result<ReadResult> readTrace(const Recording& recording, std::shared_ptr<ChunkStore> store,
                             const DecodeOptions& options, const source::SourceObserver& observer,
                             const std::stop_token& stop, const trackers::TrackerSettings& settings = {});

} // namespace stallview::ctf
