#pragma once

#include "core/model/ids.h"
#include "core/model/time.h"

#include <array>
#include <cstring>
#include <string>
#include <vector>

namespace stallview::kernel {

inline constexpr int maxCpus = 8192;

/// What an event means for the states. The order means nothing.
enum class EventKind : std::uint8_t {
    Other,
    User,
    Switch,
    Waking,
    Wakeup,
    WakeupNew,
    Migrate,
    Fork,
    Exec,
    Exit,
    Free,
    DumpThread,
    DumpPidNs,
    DumpFile,
    SyscallEntry,
    SyscallExit,
    IrqEntry,
    IrqExit,
    SoftirqRaise,
    SoftirqEntry,
    SoftirqExit,
    TimerEntry,
    TimerExit,
    DiskDone,
    PacketReceived,
};

/// Whether events of the kind tell anything of the states.
constexpr bool bearsOnStates(EventKind kind)
{
    return kind != EventKind::Other && kind != EventKind::User;
}

/// An event with only what the states need, which is read and written as its kind's struct from event_views.h.
struct Event {
    /// A number that the event does not carry.
    static constexpr int absent = -1;

    Time time;
    /// A position among the event types of its trace.
    std::uint16_t type = 0;
    std::int16_t cpu = absent;
    /// Where its part of the side buffer begins: the values that trackers want, if any, and then its texts, each
    /// with a zero byte after it.
    std::uint32_t text = 0;
    std::array<std::int32_t, 4> body{absent, absent, absent, absent};

    template <class View>
    View as() const
    {
        static_assert(sizeof(View) <= sizeof body && std::is_trivially_copyable_v<View>);
        View view;
        std::memcpy(static_cast<void*>(&view), body.data(), sizeof view);
        return view;
    }

    template <class View>
    void set(const View& view)
    {
        static_assert(sizeof(View) <= sizeof body && std::is_trivially_copyable_v<View>);
        std::memcpy(body.data(), &view, sizeof view);
    }
};
static_assert(sizeof(Event) == 32);

/// What a system call does to the table of file descriptors, or with one of them.
enum class FileEffect : std::uint8_t { None, Open, Duplicate, Close, CloseMany, Control, Read, Write, Copy, Sync };

constexpr bool movesData(FileEffect effect)
{
    return effect >= FileEffect::Read;
}

/// Whose definitions of the tracepoints a tracer uses. perf and ftrace use the kernel's.
enum class Tracepoints : std::uint8_t { Lttng, Kernel };

/// A value that events of a type carry.
struct EventField {
    enum class Kind : std::uint8_t { Signed, Unsigned, Real, Text, SignedArray, UnsignedArray };
    struct Label {
        std::string text;
        std::int64_t low = 0;
        std::int64_t high = 0;
    };

    /// Inside a structure or variant, the whole path: "network_header.ipv4.saddr".
    std::string name;
    Kind kind = Kind::Signed;
    bool isContext = false;
    bool isHexadecimal = false;
    /// Of an enumeration.
    std::vector<Label> labels;

    bool isInteger() const { return kind == Kind::Signed || kind == Kind::Unsigned; }
};

struct EventType {
    std::string name;
    EventKind kind = EventKind::Other;
    Tracepoints tracepoints = Tracepoints::Lttng;
    /// The system call or interrupt, where the event's name tells it.
    std::string subject;
    FileEffect fileEffect = FileEffect::None;
    /// Whether it enters a system call that has only a number.
    bool isNumberedSyscall = false;
    /// Whether the call may hand data to a socket.
    bool maySend = false;
    /// Whether a DumpThread names its file table, as from LTTng 2.12 on.
    bool hasFileTable = false;
    /// Whether a timer or counter made it in order to sample what a CPU runs.
    bool isSample = false;
    /// Whether it is only for trackers, like perf's note of a mapped file. It is not counted or listed as an event.
    bool isSideband = false;

    /// Events of one channel share their buffers, and so their losses.
    std::uint64_t channel = 0;
    std::vector<EventField> fields;
    /// The positions in `fields` whose values the reader must put in the side buffer. TraceBuilder sets them.
    std::vector<std::uint32_t> trackedFields;

    /// Whether it is text that a program wrote to tracefs's trace_marker.
    bool isTraceMarker() const
    {
        return tracepoints == Tracepoints::Kernel &&
               (name == "tracing_mark_write" || name == "print" || name == "ftrace:print");
    }
};

} // namespace stallview::kernel
