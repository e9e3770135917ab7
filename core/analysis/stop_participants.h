#pragma once

#include "core/model/jvm.h"
#include "core/model/trace.h"

namespace stallview::analysis {

/// The threads that a stop waits for.
struct StopParticipants {
    /// The VM thread or, in a JVM without one, the thread that leads this collection. Unknown if none is found.
    ThreadId leader = ThreadId::Unknown;
    /// The GC workers, used in this stop or not.
    std::vector<ThreadId> workers;
    /// The last to reach the safepoint, if the trace shows one, and when it did.
    ThreadId straggler = ThreadId::Unknown;
    Time stragglerArrival;
};

/// The threads of a JVM that is placed on the kernel trace.
class JvmProcess {
public:
    JvmProcess(const Trace& trace, const Jvm& jvm);

    const Trace& trace() const { return m_trace; }
    const Jvm& jvm() const { return m_jvm; }
    bool hasVmThread() const { return isThread(m_vmThread); }
    bool contains(ThreadId thread) const { return std::ranges::binary_search(m_all, thread); }
    bool isWorker(ThreadId thread) const { return std::ranges::binary_search(m_workers, thread); }

    StopParticipants participantsOf(const JvmStop& stop) const;

private:
    std::vector<ThreadId> othersThatRan(TimeRange range) const;
    ThreadId leaderOf(const JvmStop& stop) const;
    void findStraggler(StopParticipants& participants, TimeRange reaching) const;

    const Trace& m_trace;
    const Jvm& m_jvm;
    ThreadId m_vmThread = ThreadId::Unknown;
    std::vector<ThreadId> m_all;
    std::vector<ThreadId> m_workers;
};

/// The first part of the stop, spent waiting for the threads to stop. Empty where the JVM does not say.
TimeRange reachingSafepoint(const JvmStop& stop);
double shareOfReaching(const JvmStop& stop);

/// Whether the thread sleeps until there is something for it to do, rather than being held up.
bool isAsleep(const Activity& activity);

} // namespace stallview::analysis
