#pragma once

#include "core/analysis/explanation.h"

#include <stop_token>

namespace stallview::analysis {

struct StopCause;

/// Why the thread took as long as it did in the range. The subject names the range, as "shop:request" does, and is
/// the thread's name if empty. After a stop request the result is of no use.
Explanation explain(const Trace& trace, ThreadId thread, TimeRange range, const QString& subject = {},
                    const std::stop_token& stop = {});

/// Why a JVM's stop took as long as it did. Its thread is the one that suffered most, or Unknown without a kernel
/// trace.
Explanation explain(const Trace& trace, const StopCause& stop);

} // namespace stallview::analysis
