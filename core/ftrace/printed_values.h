#pragma once

#include "core/tracepoints/record.h"

namespace stallview::ftrace {

/// How the kernel or trace-cmd prints a field. Each is the letter that stands for it in a layout.
enum class Notation : char {
    Text = 's',
    Signed = 'd',
    Unsigned = 'u',
    Hexadecimal = 'x',
    SignedHexadecimal = 'X',
    /// "D|K", "R+" or a number.
    TaskState = 'S',
    /// "254,16".
    Device = 'D',
    /// "FUTEX_WAIT|FUTEX_PRIVATE_FLAG".
    FutexOperation = 'F',
    /// Six in hexadecimal.
    Registers = 'R',
};

inline constexpr std::size_t registerCount = 6;

/// Without its offset.
tracepoints::FormatField fieldInNotation(std::string name, Notation notation);

/// The number that the kernel recorded, for any notation but Text. Of Registers it takes one.
std::optional<std::uint64_t> takePrintedValue(std::string_view& text, Notation notation);

} // namespace stallview::ftrace
