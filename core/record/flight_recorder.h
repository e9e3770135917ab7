#pragma once

#include "core/record/tracing.h"

namespace stallview::record {

/// The last seconds, in a folder that opens as it is.
struct SavedSeconds {
    QString folder;
    /// Absent if a signal asked for them.
    std::optional<CaughtStall> stall;
    BufferReach reach;
    /// Saved only to learn how far the buffers reach. The folder is then removed.
    bool isTrial = false;
};

/// Tells the user about them. It runs in a copy of this process, which takes its memory with it when it ends.
using DescribeSaved = std::function<void(const SavedSeconds&)>;

/// Keeps the last seconds in buffers, and saves them for each stall and on SIGUSR1. It goes on until the request's
/// number of folders is reached, the command or the JVMs end, or a signal asks to stop. Returns that number.
Result<int> runFlightRecorder(const RecordRequest& request, const Tell& tell, const DescribeSaved& describe);

} // namespace stallview::record
