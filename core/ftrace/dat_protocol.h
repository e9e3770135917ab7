#pragma once

#include "core/tracepoints/tracepoint_file.h"

// What the reader of a trace.dat and its worker, which are the same program, say to each other.

namespace stallview::ftrace {

inline constexpr const char* datWorkerOption = "--trace-dat-worker";

/// Ends any reading that is under way, and asks for the records from a time on.
struct DatRequest {
    Time from;
};

/// What the worker writes: this header, and then `size` bytes.
struct DatMessage {
    enum class Kind : std::uint8_t {
        /// The file cannot be opened. The bytes say why, as the rest of a sentence about it.
        Refusal,
        /// Once, when it is open. The bytes are a DatFacts.
        Facts,
        /// Once for each, before its first record. The bytes are a Format.
        Format,
        /// What follows answers the next request.
        Begin,
        /// The bytes are the thread's name, and then the payload.
        Record,
        /// The bytes are a Loss.
        Loss,
        /// The bytes say what was skipped, as the rest of a sentence about the file.
        Warning,
        End,
    };
    static constexpr std::size_t largest = 1 << 20;

    Kind kind = Kind::Record;
    std::uint8_t commSize = 0;
    /// 0 for the main buffer, and then the instances.
    std::uint16_t buffer = 0;
    std::uint16_t format = 0;
    std::int16_t cpu = 0;
    std::int32_t tid = 0;
    std::uint32_t size = 0;
    Time time;
};

struct DatFacts {
    /// "Linux NAME RELEASE MACHINE". Each text may be empty.
    QString uname;
    QString clock;
    int cpus = 0;
};

QByteArray encodeFacts(const DatFacts& facts);
DatFacts decodeFacts(const QByteArray& bytes);
QByteArray encodeFormat(const tracepoints::Format& format);
tracepoints::Format decodeFormat(const QByteArray& bytes);

} // namespace stallview::ftrace
