#pragma once

#include "core/model/ids.h"
#include "core/model/time.h"

#include <string>

namespace stallview::kernel {

inline constexpr int maxCpus = 8192;

/// What an event means for the states. The comments say which members of Event it fills. Those in brackets come from
/// the event's context, which the user may have added to the channel.
enum class EventKind : std::uint8_t {
    Other,
    User,         ///< [tid and other (pid), both as its own namespace sees them; text (name)]
    Switch,       ///< tid (previous), other (next), small (its priority), code (prev_state), texts (both names),
                  ///< [extra (the previous thread's pid)]
    Waking,       ///< tid, code (target CPU), text (name)
    Wakeup,       ///< as Waking
    WakeupNew,    ///< as Waking
    Migrate,      ///< tid, small (from CPU), code (to CPU), text (name)
    Fork,         ///< tid (child), other (its pid), extra (its innermost tid, if in a namespace), text (name)
    Exec,         ///< tid, other (the tid before)
    Exit,         ///< tid, text (name)
    Free,         ///< tid
    DumpThread,   ///< tid, other (pid), small (status), code (CPU), extra (file table or innermost tid), text (name)
    DumpPidNs,    ///< tid, other (tid in the namespace), small (level)
    DumpFile,     ///< tid (pid), other (descriptor), extra (file table), text (file)
    SyscallEntry, ///< other (descriptor, or the call's number if it has no name), text (file to open),
                  ///< [tid, extra (pid)]
    SyscallExit,  ///< other (result, for the calls that make a descriptor), [tid, extra (pid)]
    IrqEntry,     ///< other (number), text (name)
    IrqExit,      ///< small (what the handler returned)
    SoftirqRaise, ///< other (vector)
    SoftirqEntry, ///< other (vector)
    SoftirqExit,
    TimerEntry,
    TimerExit,
    DiskDone,
    PacketReceived,
};

/// An event with only what the states need. A number that the event does not carry is `absent`.
struct Event {
    static constexpr int absent = -1;

    Time time;
    /// A position among the event types of its trace.
    std::uint16_t type = 0;
    std::int16_t cpu = absent;
    std::int16_t small = absent;
    std::int16_t code = absent;
    std::int32_t tid = absent;
    std::int32_t other = absent;
    std::int32_t extra = absent;
    /// Where its texts begin in the buffer that comes with it. Each ends with a zero byte.
    std::uint32_t text = 0;
};

/// What a system call does to the table of file descriptors.
enum class FileEffect : std::uint8_t { None, Open, Duplicate, Close, CloseMany };

struct EventType {
    std::string name;
    EventKind kind = EventKind::Other;
    /// The system call or interrupt, where the event's name tells it.
    std::string subject;
    FileEffect fileEffect = FileEffect::None;
    /// Whether Event::other is the number of a system call that has no name.
    bool isNumberedSyscall = false;
    /// Whether the call may hand data to a socket.
    bool maySend = false;
    /// Whether a DumpThread's Event::extra is its file table, as from LTTng 2.12 on.
    bool hasFileTable = false;
};

} // namespace stallview::kernel
