#pragma once

#include "core/load/loader.h"

namespace stallview::load {

struct SavedCut {
    /// The range, cut down to what the trace holds.
    TimeRange range;
    /// What it contains, inside the range and outside, a sentence each.
    QStringList contents;
    QStringList warnings;
};

/// Saves the request's range of an LTTng trace, and its JVM files without their secrets, as a new folder or in place of
/// an empty one. The folder appears only once it is whole, and never in a recording. The JVMs keep their place in
/// `loaded`, the same recording. Without that, it is loaded far enough around the range to fit their clocks.
Result<SavedCut> saveCut(const LoadRequest& request, const QString& folder, const std::stop_token& stop = {},
                         const TracePtr& loaded = nullptr);

} // namespace stallview::load
