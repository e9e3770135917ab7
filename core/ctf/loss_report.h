#pragma once

#include "core/ctf/stream_merge.h"
#include "core/model/trace.h"

namespace stallview::ctf {

/// Tells in the trace's diagnostics what was lost, skipped or never recorded, once all its events are merged.
void reportLosses(Trace& trace, const Recording& recording, const StreamMerge& merge, const std::vector<Gap>& gaps);

/// Why the merge gave no event at all.
QString whyNoEvents(const StreamMerge& merge);

} // namespace stallview::ctf
