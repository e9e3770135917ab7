#pragma once

#include "core/kernel/syscall_table.h"
#include "core/tracepoints/record.h"

// raw_syscalls:sys_enter has a call's number and six registers, and sys_exit the number and the result.

namespace stallview::tracepoints {

bool isRawSyscallEntry(const Format& format);
bool isRawSyscallExit(const Format& format);

/// Fields for the registers that the call uses, within the `args` of a raw entry.
std::vector<FormatField> namedArguments(const Format& entry, std::string_view call);

/// Tells the architecture, where the file does not, by calls whose arguments fit one table of numbers only.
class ArchitectureEvidence {
public:
    /// Whether more calls could still matter.
    bool wantsMore() const { return m_calls < 100'000; }
    /// Takes a record of a raw entry.
    void note(const Record& entry);
    /// Unknown unless the evidence is clear.
    kernel::Architecture architecture() const;

private:
    struct Tally {
        std::uint64_t fits = 0;
        std::uint64_t misfits = 0;
    };
    static constexpr std::array candidates{kernel::Architecture::X86_64, kernel::Architecture::Arm64};

    std::array<Tally, candidates.size()> m_tallies;
    std::uint64_t m_calls = 0;
};

} // namespace stallview::tracepoints
