#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

// The kernel's raw_syscalls tracepoints give a call as a number and six registers. These are the names that LTTng
// would give them, which are the ones that the rest of the program knows.

namespace stallview::kernel {

enum class Architecture : std::uint8_t { Unknown, X86_64, Arm64 };

/// From what `uname -m` prints.
Architecture architectureNamed(std::string_view machine);

/// By number. A number that is not in use has an empty name, and an unknown architecture has no names.
std::span<const std::string_view> syscallNames(Architecture architecture);
/// Empty if it is not known.
std::string_view syscallName(Architecture architecture, std::int64_t number);

struct SyscallArgument {
    /// An Int is the register's low 32 bits, with their sign. A file's name is only an Address here.
    enum class Kind : std::uint8_t { Int, Long, Address };

    std::string_view name;
    Kind kind = Kind::Long;
};

/// In the order of the registers. Empty for a call whose arguments have no names here.
std::vector<SyscallArgument> syscallArguments(std::string_view call);

} // namespace stallview::kernel
