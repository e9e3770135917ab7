#pragma once

#include "core/source/trace_source.h"
#include "core/tracepoints/tracepoint_file.h"

namespace stallview::tracepoints {

/// Surveys the file, and then works out its states. Trace::eventIndex is the survey's, and then the architecture.
Result<Trace> loadTracepoints(TracepointFile& file, const QString& path, std::shared_ptr<ChunkStore> store,
                              const source::SourceOptions& options, const source::SourceObserver& observer,
                              const std::stop_token& stop);

} // namespace stallview::tracepoints
