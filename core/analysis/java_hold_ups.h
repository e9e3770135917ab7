#pragma once

#include "core/analysis/held_time.h"

namespace stallview::analysis {

/// Adds what the thread's JVM recorded: its waits, its allocation stalls and, where the kernel tells nothing, the
/// stops. Virtual threads share a row, so for them the hold-ups must cover exactly one span, which tells whose they
/// are.
void addJavaEvidence(const Trace& trace, HeldTime& held);

/// Gives the link the lock's class, the peer or the path, and the stack, if a Java wait is behind the hold-up.
void nameJavaWait(const Trace& trace, const HoldUp& holdUp, ChainLink& link);

} // namespace stallview::analysis
