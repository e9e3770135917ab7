#pragma once

#include "core/model/event_source.h"
#include "core/model/trace_files.h"
#include "core/trackers/tracker_settings.h"

namespace stallview::source {

struct SourceOptions {
    /// Decoders; 0 means one a core.
    int jobs = 0;
    trackers::TrackerSettings tracking;
};

/// Both functions are optional, and are called on the loading thread.
struct SourceObserver {
    /// From 0 to 1.
    std::function<void(double)> progress;
    /// What is read so far, several times a second.
    std::function<void(Trace)> snapshot;
    /// The least time between snapshots.
    Duration snapshotInterval = 150ms;
};

struct SourceLoad {
    /// With its parts, of which the first of each host come first. Its event source is set only where the load has
    /// learnt something that reading the events again needs.
    Trace trace;
    /// Whether the same files would give the same trace again, so that it may be cached.
    bool isRepeatable = true;
};

/// What one tracer wrote: its files, a load, and reading its events again.
class TraceSource : public EventSource {
public:
    /// Everything that a load depends on.
    virtual TraceFileSet files() const = 0;
    virtual Result<SourceLoad> load(std::shared_ptr<ChunkStore> store, const SourceOptions& options,
                                    const SourceObserver& observer, const std::stop_token& stop) const = 0;
};

/// How the traces of one format are found and opened.
struct TraceFormat {
    /// Goes by the file's first bytes.
    bool (*recognises)(const QString& file) = nullptr;
    std::shared_ptr<const TraceSource> (*open)(TraceFileSet files) = nullptr;
    /// Whether a trace is a whole folder with a `metadata` file, rather than each file that is recognised.
    bool isFolder = false;
};

} // namespace stallview::source
