#pragma once

#include "core/kernel/event.h"

#include <QtEndian>

#include <optional>
#include <span>
#include <string_view>

// The kernel's own tracepoints, as perf and ftrace store them: bytes, and a format that says where the fields lie.

namespace stallview::tracepoints {

struct FormatField {
    enum class Kind : std::uint8_t { Integer, Text, Array };
    enum class Storage : std::uint8_t {
        Fixed,
        /// At the offset are 32 bits: the size above, and the place in the payload below. The kernel's __data_loc.
        Located,
        /// Likewise, but the place counts from the end of those bits. The kernel's __rel_loc.
        Relative,
        /// From the offset to the payload's end.
        Rest,
    };

    std::string name;
    Kind kind = Kind::Integer;
    Storage storage = Storage::Fixed;
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
    /// Of an integer, or of each in an array: 1, 2, 4 or 8 bytes.
    std::uint8_t width = 8;
    bool isSigned = false;
    bool isHexadecimal = false;
    std::vector<kernel::EventField::Label> labels;
};

struct Format {
    /// The reader's own small number for it, under maxFormats. No two formats of a file have the same.
    std::uint32_t id = 0;
    /// As the tracer's own tools write it: "sched_switch", or "sched:sched_switch" for perf.
    std::string name;
    /// "sched". Empty where it is not known, or the event is no tracepoint.
    std::string system;
    /// Without the common_* ones. Those past maxFields are not read.
    std::vector<FormatField> fields;
    bool isBigEndian = false;
    /// Whether its records may have stacks. Trackers get them as the contexts callstack_kernel and callstack_user.
    bool hasStacks = false;
    /// As in kernel::EventType.
    bool isSample = false;
    bool isSideband = false;

    const FormatField* field(std::string_view fieldName) const;
};

inline constexpr std::size_t maxFormats = 65'536;
inline constexpr std::size_t maxFields = 64;

template <class Unsigned>
[[gnu::always_inline]] inline std::uint64_t extendedInteger(const char* bytes, bool isBigEndian, bool isSigned)
{
    const auto value = isBigEndian ? qFromBigEndian<Unsigned>(bytes) : qFromLittleEndian<Unsigned>(bytes);
    return isSigned ? static_cast<std::uint64_t>(std::int64_t{static_cast<std::make_signed_t<Unsigned>>(value)})
                    : value;
}

[[gnu::always_inline]] inline std::uint64_t integerAt(const char* bytes, unsigned width, bool isBigEndian,
                                                      bool isSigned)
{
    switch (width) {
    case 8:
        return extendedInteger<quint64>(bytes, isBigEndian, isSigned);
    case 4:
        return extendedInteger<quint32>(bytes, isBigEndian, isSigned);
    case 2:
        return extendedInteger<quint16>(bytes, isBigEndian, isSigned);
    default:
        return extendedInteger<quint8>(bytes, isBigEndian, isSigned);
    }
}

/// One event. What it points to lasts only for the call that it is passed to.
struct Record {
    /// Lasts as long as the file is open.
    const Format* format = nullptr;
    /// From 0 up to latestTime.
    Time time;
    int cpu = kernel::Event::absent;
    /// As the root pid namespace sees them, like the tracepoints' fields. Leave out any other.
    int tid = kernel::Event::absent;
    int pid = kernel::Event::absent;
    /// A name that the thread had at some time. It counts only until an event tells a better one.
    std::string_view comm;
    std::string_view payload;
    /// A bit for each field that this record lacks. So does it lack any field that lies outside its payload.
    std::uint64_t missingFields = 0;
    /// Whether its thread runs a 32-bit program, which numbers the system calls in another way than a 64-bit kernel.
    bool isNarrow = false;
    /// From the innermost out.
    std::span<const std::uint64_t> kernelStack;
    std::span<const std::uint64_t> userStack;
    /// In place of kernelStack, where the file names the functions: a line for each. Trackers get it as the context
    /// callstack_functions.
    std::string_view kernelFunctions;

    // Each takes one of the format's own fields, or one that is made up to lie in the same payload.
    /// The bytes of a text, an array or an integer.
    std::optional<std::string_view> bytes(const FormatField& field) const;
    /// With its sign extended.
    [[gnu::always_inline]] std::optional<std::uint64_t> integer(const FormatField& field) const
    {
        if (std::size_t{field.offset} + field.width > payload.size())
            return std::nullopt;
        return integerAt(payload.data() + field.offset, field.width, format->isBigEndian, field.isSigned);
    }
    /// Up to the first zero byte. Empty if it is missing.
    std::string_view text(const FormatField& field) const;
    /// One of the integers in the bytes of an array.
    std::uint64_t element(const FormatField& field, std::string_view array, std::size_t index) const;
    bool lacks(std::size_t position) const { return position >= maxFields || (missingFields >> position & 1U) != 0; }
};

/// Beyond it, sums of times could overflow.
inline constexpr Time latestTime = timeFromNs(std::int64_t{1} << 62);

} // namespace stallview::tracepoints
