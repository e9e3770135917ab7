#include "core/tracepoints/raw_syscalls.h"

namespace stallview::tracepoints {
namespace {

using Registers = std::array<std::uint64_t, 6>;

bool isRawSyscall(const Format& format, std::string_view name)
{
    const FormatField* number = format.field("id");
    return format.system == "raw_syscalls" && format.name.ends_with(name) && number &&
           number->kind == FormatField::Kind::Integer;
}

/// Nothing for a call whose arguments could be anything. A 32-bit program's addresses never fit.
std::optional<bool> argumentsFit(std::string_view call, const Registers& registers)
{
    constexpr std::int32_t currentFolder = -100;
    constexpr std::uint64_t signalSetBytes = 8;
    const auto isAddress = [](std::uint64_t value) { return value >= 1U << 16U; };
    const auto isDescriptor = [](std::uint64_t value) { return value < 1U << 16U; };
    const bool isWide = std::ranges::any_of(registers, [](std::uint64_t value) { return value >> 32U != 0; });
    bool fits = false;
    if (call == "futex")
        fits = isAddress(registers[0]) && registers[0] % 4 == 0 && (std::uint32_t(registers[1]) & ~0x180U) < 14;
    else if (call == "rt_sigprocmask")
        fits = registers[0] <= 2 && registers[3] == signalSetBytes;
    else if (call == "rt_sigaction")
        fits = registers[0] <= 64 && registers[3] == signalSetBytes;
    else if (call == "openat" || call == "newfstatat")
        fits = (isDescriptor(registers[0]) || std::int32_t(registers[0]) == currentFolder) && isAddress(registers[1]);
    else if (call == "read" || call == "write")
        fits = isDescriptor(registers[0]) && (isAddress(registers[1]) || registers[2] == 0) && registers[2] >> 32U == 0;
    else if (call == "clock_nanosleep")
        fits = registers[0] < 16 && registers[1] <= 1 && isAddress(registers[2]);
    else
        return std::nullopt;
    return fits && !isWide ? std::nullopt : std::optional(fits);
}

} // namespace

bool isRawSyscallEntry(const Format& format)
{
    return isRawSyscall(format, "sys_enter");
}

bool isRawSyscallExit(const Format& format)
{
    return isRawSyscall(format, "sys_exit");
}

std::vector<FormatField> namedArguments(const Format& entry, std::string_view call)
{
    std::vector<FormatField> fields;
    const FormatField* registers = entry.field("args");
    if (!registers || registers->storage != FormatField::Storage::Fixed || registers->width < 4)
        return fields;
    for (const kernel::SyscallArgument& argument : kernel::syscallArguments(call)) {
        using enum kernel::SyscallArgument::Kind;
        const std::uint8_t width = argument.kind == Int ? 4 : registers->width;
        const std::size_t offset =
            fields.size() * registers->width + (entry.isBigEndian ? registers->width - width : 0);
        fields.push_back({.name = std::string(argument.name),
                          .offset = static_cast<std::uint32_t>(registers->offset + offset),
                          .size = width,
                          .width = width,
                          .isSigned = argument.kind != Address,
                          .isHexadecimal = argument.kind == Address});
    }
    return fields;
}

void ArchitectureEvidence::note(const Record& entry)
{
    ++m_calls;
    const FormatField* field = entry.format->field("args");
    const std::optional<std::uint64_t> number = entry.integer(*entry.format->field("id"));
    const std::string_view bytes = field ? entry.bytes(*field).value_or("") : "";
    Registers registers{};
    if (!number || !field || bytes.size() < registers.size() * field->width ||
        entry.lacks(field - entry.format->fields.data()))
        return;
    for (std::size_t i = 0; i < registers.size(); ++i)
        registers[i] = entry.element(*field, bytes, i);
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        if (const auto fits = argumentsFit(kernel::syscallName(candidates[i], std::int64_t(*number)), registers))
            ++(*fits ? m_tallies[i].fits : m_tallies[i].misfits);
    }
}

kernel::Architecture ArchitectureEvidence::architecture() const
{
    const auto best = std::ranges::max_element(m_tallies, {}, &Tally::fits);
    const auto isRival = [&](const Tally& other) {
        return &other != &*best && other.fits > other.misfits && 10 * other.fits > best->fits;
    };
    const bool isClear =
        best->fits >= 3 && best->fits >= 20 * best->misfits && std::ranges::none_of(m_tallies, isRival);
    return isClear ? candidates[best - m_tallies.begin()] : kernel::Architecture::Unknown;
}

} // namespace stallview::tracepoints
