#pragma once

#include "core/kernel/event.h"

// What Event::as() gives for each EventKind, alike for every tracer. Any number can be Event::absent, and those
// that come from a context are, unless the user added that to the channel.

namespace stallview::kernel {

/// From the context, as the thread's own pid namespace sees them. Its text is the thread's name.
struct UserEvent {
    std::int32_t tid;
    std::int32_t pid;
    /// The namespace's inode.
    std::int32_t pidNamespace;
};

/// Its texts are the names of the previous and the next thread.
struct Switch {
    std::int32_t prevTid;
    std::int32_t nextTid;
    /// From the context.
    std::int32_t prevPid;
    /// For PrevStateDecoder.
    std::int16_t prevState;
    /// 20 is normal, and real-time is negative.
    std::int16_t nextPriority;
};

/// For Waking, Wakeup and WakeupNew. Its text is the thread's name.
struct Wakeup {
    std::int32_t tid;
    std::int16_t targetCpu;
};

/// Its text is the thread's name.
struct Migrate {
    std::int32_t tid;
    std::int16_t fromCpu;
    std::int16_t toCpu;
};

/// Its text is the child's name.
struct Fork {
    std::int32_t childTid;
    std::int32_t childPid;
    /// In its innermost pid namespace.
    std::int32_t childNamespaceTid;
};

struct Exec {
    std::int32_t tid;
    std::int32_t oldTid;
};

/// For Exit, whose text is the thread's name, and for Free.
struct ThreadEnd {
    std::int32_t tid;
};

/// Its text is the thread's name.
struct DumpThread {
    std::int32_t tid;
    std::int32_t pid;
    /// EventType::hasFileTable says which.
    std::int32_t fileTableOrNamespaceTid;
    std::int16_t status;
    std::int16_t cpu;
};

struct DumpPidNs {
    std::int32_t tid;
    std::int32_t namespaceTid;
    /// 0 for the root namespace.
    std::int16_t level;
};

/// It has either the pid or the file table. Its text is the file.
struct DumpFile {
    std::int32_t pid;
    std::int32_t fileTable;
    std::int32_t descriptor;
};

/// The thread that makes a system call, from the context.
struct Caller {
    std::int32_t tid;
    std::int32_t pid;
};

/// Its text is the file to open.
struct SyscallEntry {
    Caller caller;
    std::int32_t descriptor;
    /// Of a call that has no name. For FileEffect::Copy, the descriptor that it reads.
    std::int32_t number;
};

struct SyscallExit {
    Caller caller;
    /// Of the calls that make a descriptor or move data.
    std::int32_t result;
};

/// Its text is the handler's name.
struct IrqEntry {
    std::int32_t number;
};

struct IrqExit {
    /// What the handler returned.
    std::int16_t result;
};

/// For SoftirqRaise and SoftirqEntry.
struct Softirq {
    std::int32_t vector;
};

/// What a tracer says of a thread apart from the scheduler's events, as in perf's COMM and FORK records.
struct ThreadIdentity {
    int tid = Event::absent;
    // Each of these may be left out.
    int pid = Event::absent;
    std::string_view name;
    /// In its innermost pid namespace.
    int namespaceTid = Event::absent;
    /// The process that made its own.
    int parent = Event::absent;
    /// If not, it is a name that the thread had at some time, and any other is better.
    bool isNameCurrent = true;
};

} // namespace stallview::kernel
