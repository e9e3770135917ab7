#pragma once

#include "core/model/result.h"
#include "core/model/trace.h"
#include "core/source/range_choice.h"
#include "core/trackers/tracker_settings.h"

#include <functional>
#include <stop_token>

namespace stallview::load {

using source::rangeBetween;

struct LoadRequest {
    /// Trace folders, metadata files, JVM files or archives of them.
    QStringList paths;
    /// Decoder processes; 0 means one a core.
    int jobs = 0;
    bool useCache = true;
    /// The user's own placing of the JVMs: what to add to their timestamps, instead of the fit.
    std::optional<Duration> jvmOffset;
    /// Tables of a JVM's own events do without, and load a little sooner.
    bool wantsJvmLanes = true;
    trackers::TrackerSettings tracking;
    /// Where else to look for the traced programs, their debug files, kallsyms and maps.
    QStringList symbolFolders;
    /// If set, only this range of the trace is decoded, and the cache is left alone.
    source::RangeChoice range;
};

/// Both are optional, and are called on the loading thread.
struct LoadObserver {
    /// From 0 to 1.
    std::function<void(double)> progress;
    /// What is read so far, several times a second.
    std::function<void(TracePtr)> snapshot;
};

/// Blocks until the trace is loaded, found unusable, or the stop is requested, which gives an error at once.
Result<TracePtr> loadTrace(const LoadRequest& request, const LoadObserver& observer = {},
                           const std::stop_token& stop = {});

} // namespace stallview::load
