#pragma once

#include "core/record/tracing.h"

namespace stallview::record {

/// Drops the packets that end before `from` from the LTTng snapshot in the folder. A quiet channel's can be days old.
/// Returns how far back the snapshot reached before that.
Result<BufferReach> trimSnapshot(const QString& folder, Time from);

} // namespace stallview::record
