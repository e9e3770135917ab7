#pragma once

#include "core/jvm/thread_rows.h"
#include "core/model/lane_set_builder.h"
#include "core/model/name_table.h"

#include <stop_token>

namespace stallview::jvm {

/// Reads the flight recordings again, for what the program's threads did. Their waits and custom events go into the
/// lanes, and their samples and stacks into the trace.
void readJavaApplications(Trace& trace, std::span<JvmOnTimeline> jvms, LaneSetBuilder& lanes, NameTable& names,
                          ChunkStore& store, const std::stop_token& stop);

} // namespace stallview::jvm
