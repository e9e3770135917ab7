#pragma once

#include "core/load/event_reader.h"

namespace stallview::load {

/// One system call, as far as its thread's states tell.
struct SyscallPlace {
    ThreadId thread = ThreadId::Unknown;
    NameId name = NameId::None;
    /// Each is missing where the call reaches into unknown time, or out of the trace.
    std::optional<Time> entered;
    std::optional<Time> returned;
    /// What it read, wrote or blocked on, where the trace names that.
    QStringList files;
};

bool isInSyscall(const Activity& activity);

/// The call that the thread was in at the time, whether it ran, waited or was blocked.
std::optional<SyscallPlace> syscallAt(const Trace& trace, ThreadId thread, Time time, const std::stop_token& stop = {});

/// What the events of a call say. All of it is plain text on one line, and empty where they do not tell.
struct SyscallDetails {
    QString name;
    /// `fd=3, count=4096`. Missing if the entry was not recorded.
    std::optional<QString> arguments;
    /// "4096", or "-2 ENOENT (No such file or directory)".
    QString result;
    /// The exit's other fields.
    QString outputs;
    QString file;
    /// Of the peer, for connect and accept: "10.7.0.2:6400".
    QString address;

    /// "connect 10.7.0.2:6400 = 0", and then the fields, which a narrow label may cut.
    QString text() const;
};

/// Decodes the call's two events, which can take a moment.
Result<SyscallDetails> readSyscall(const EventReader& reader, const SyscallPlace& call,
                                   const std::stop_token& stop = {});

} // namespace stallview::load
