#pragma once

#include "core/model/jvm.h"
#include "core/model/trace.h"

namespace stallview::jvm {

/// A process of the kernel trace that a JVM may be.
struct CandidateProcess {
    HostId host{};
    Tid pid = Tid::Unknown;
    std::vector<ThreadId> threads;
    /// For each of Jvm::threads, or ThreadId::Unknown.
    std::vector<ThreadId> matches;
    /// Whether the JVM's own pid or tids point to it, rather than only the names of its threads.
    bool isIdentified = false;

    /// The VM Thread and the GC workers: the threads that are awake during a stop, and hardly otherwise.
    std::vector<ThreadId> stoppers(const Trace& trace) const;
};

/// The processes that the JVM may be, likeliest first. `isOpenJ9` rules out HotSpot's, and the other way round.
std::vector<CandidateProcess> candidateProcesses(const Trace& trace, const Jvm& jvm, bool isOpenJ9);

/// Links the JVM's threads to the kernel's, adds those that only the kernel shows, and passes the Java names on.
void adoptProcess(Trace& trace, Jvm& jvm, const CandidateProcess& process);

} // namespace stallview::jvm
