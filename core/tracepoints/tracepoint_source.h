#pragma once

#include "core/source/trace_source.h"
#include "core/tracepoints/tracepoint_file.h"

namespace stallview::tracepoints {

/// An error names the file.
using FileOpener = std::function<Result<std::unique_ptr<TracepointFile>>(const QString& path)>;

/// For TraceFormat::open. It gives a reader the states, trackers, snapshots, the cache, bookmarks and Events.
std::shared_ptr<const source::TraceSource> sourceOfTracepoints(TraceFileSet files, FileOpener open);

} // namespace stallview::tracepoints
