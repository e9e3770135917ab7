#pragma once

#include "core/ctf/excerpt_plan.h"
#include "core/source/trace_source.h"

namespace stallview::ctf {

struct WrittenCut {
    /// The recording's first event, which the cut holds too.
    Time origin;
    TimeRange range;
    /// Set where the search for names ended before the range.
    std::optional<Time> namesEnd;
    std::vector<Diagnostic> diagnostics;
};

/// Writes an excerpt of the traces into an empty folder, as traces of the same CTF version.
Result<WrittenCut> writeCut(const TraceFileSet& traces, const source::RangeChoice& choice, const QString& folder,
                            const source::SourceOptions& options, const std::stop_token& stop,
                            NameSearch search = {.userSpaceBytes = std::numeric_limits<qint64>::max()});

} // namespace stallview::ctf
