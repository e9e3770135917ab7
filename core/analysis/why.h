#pragma once

#include "core/analysis/explanation.h"

#include <stop_token>

namespace stallview {

/// Why the thread took as long as it did in the range. The subject names the range, as "shop:request" does, and is
/// the thread's name if empty. After a stop request the result is of no use.
Explanation explain(const Trace& trace, ThreadId thread, TimeRange range, const QString& subject = {},
                    const std::stop_token& stop = {});

} // namespace stallview
