#pragma once

#include "core/model/trace.h"

namespace stallview::analysis {

/// The stack that the thread was in while it was off its CPU for the range, from the root in. Empty if unknown.
/// It is that of a wait span that covers it, of a sample at its begin, or of the traced calls around it.
std::vector<NameId> blockedStack(const Trace& trace, ThreadId thread, TimeRange blocked);

/// The same where it is a span's or a sample's, and else None.
StackId recordedStackOfWait(const Trace& trace, ThreadId thread, TimeRange blocked);

} // namespace stallview::analysis
