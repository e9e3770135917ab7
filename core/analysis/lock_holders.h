#pragma once

#include "core/analysis/critical_path.h"

namespace stallview::analysis {

/// The futex call in which the thread is blocked for this whole wait. Null if the trace does not have its arguments.
const LockCall* futexWaitOf(const Trace& trace, const PathSegment& blocked);

/// A glibc condition takes turns between two words side by side, which count as one.
bool isSameFutex(const LockCall& one, const LockCall& other);

/// Whether the other thread too waits on this futex at about that time. Those who share a lock do, but a producer
/// does not wait on its consumers' condition.
bool alsoWaitsOn(const Trace& trace, ThreadId other, const LockCall& wait, Time time);

struct LockTenure {
    TimeRange range;
    /// Unknown where the trace does not tell.
    ThreadId holder = ThreadId::Unknown;
};

/// Who held a futex lock during a wait for it, in order and without a gap. Whoever releases it has held it since the
/// release before, so the waker answers for the last part only.
std::vector<LockTenure> futexHolders(const Trace& trace, const LockCall& wait, TimeRange waiting, ThreadId waker);

/// A wait for a file's lock that consists of tries with sleeps between them.
struct PolledLock {
    /// To the end of the last sleep.
    LockTenure tenure;
    NameId file = NameId::None;
    /// The call that tries.
    NameId call = NameId::None;
};

/// What is left of such a wait from this whole sleep on, if it is one of its sleeps.
std::optional<PolledLock> polledLockFrom(const Trace& trace, const PathSegment& sleep);

} // namespace stallview::analysis
