#pragma once

#include "core/model/tracer.h"

#include <QList>

// What a recording can lack, and how to record it next time. All such advice comes from here.

namespace stallview {

enum class Recordable : std::uint8_t {
    // Events of the kernel
    Switches,
    Wakers,
    Wakeups,
    Migrations,
    /// Which threads there are at the start, and in which processes.
    Processes,
    Syscalls,
    Irqs,
    Softirqs,
    Timers,
    DiskRequests,
    Packets,
    Faults,
    Pages,
    Reclaim,
    Compaction,
    IdleStates,
    // Settings of the kernel's tracer
    AllProcesses,
    LargerBuffers,
    SteadyClock,
    BlockedStacks,
    CpuSamples,
    UserCallers,
    Timestamps,
    // LTTng in user space
    LargerUserBuffers,
    UserEvents,
    UserThreads,
    Libraries,
    FunctionCalls,
    HeapCalls,
    // Options of a JVM
    FlightRecording,
    JavaProfile,
    Compilations,
    GcLog,
    HeapRegions,
};

using Recordables = QList<Recordable>;

/// The names that the tracer has for these kernel events, for a sentence: "sched:sched_switch and block:*".
QString eventNames(Tracer tracer, const Recordables& events);

/// The commands or options that record all of these, one to a line. Empty if the tracer cannot.
QString howToRecord(Tracer tracer, const Recordables& wanted);

/// For what does not depend on the kernel's tracer.
inline QString howToRecord(const Recordables& wanted)
{
    return howToRecord(Tracer::Lttng, wanted);
}

} // namespace stallview
