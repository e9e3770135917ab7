#include "core/ftrace/printed_values.h"

#include "core/ftrace/text_scanning.h"

#include <linux/futex.h>

namespace stallview::ftrace {
namespace {

/// The values of Linux 4.14 on.
constexpr std::pair<std::string_view, int> taskStates[] = {{"R+", 256}, {"R", 0},  {"S", 1},  {"D", 2},  {"T", 4},
                                                           {"t", 8},    {"X", 16}, {"Z", 32}, {"P", 64}, {"I", 128}};

std::optional<std::uint64_t> takeTaskState(std::string_view& text)
{
    if (const std::optional<std::uint64_t> number = takeInteger(text))
        return number;
    std::string_view letters = takeWhile(text, [](char character) { return character != ' '; });
    // Older kernels add flags: preempted, or asleep without adding to the load.
    if (letters.ends_with('+'))
        letters = "R+";
    else if (letters.starts_with("D|") && letters.ends_with('N'))
        letters = "I";
    // trace-cmd long wrote the letters of old kernels, whatever the kernel. The states know both meanings of 64.
    else if (letters == "x" || letters == "W")
        letters = letters == "x" ? "P" : "I";
    for (const auto& [name, value] : taskStates) {
        if (letters.starts_with(name))
            return value;
    }
    return letters.empty() ? std::nullopt : std::optional(std::uint64_t(kernel::Event::absent));
}

std::optional<std::uint64_t> takeDevice(std::string_view& text)
{
    constexpr unsigned minorBits = 20;
    const std::optional<std::uint64_t> major = takeDecimal(text);
    const std::optional<std::uint64_t> minor = major && takeText(text, ",") ? takeDecimal(text) : std::nullopt;
    return minor ? std::optional(*major << minorBits | *minor) : std::nullopt;
}

std::optional<std::uint64_t> takeFutexOperation(std::string_view& text)
{
    constexpr std::array<std::string_view, 14> commands{
        "WAIT",      "WAKE",       "FD",          "REQUEUE",     "CMP_REQUEUE",     "WAKE_OP",        "LOCK_PI",
        "UNLOCK_PI", "TRYLOCK_PI", "WAIT_BITSET", "WAKE_BITSET", "WAIT_REQUEUE_PI", "CMP_REQUEUE_PI", "LOCK_PI2"};
    if (!takeText(text, "FUTEX_"))
        return std::nullopt;
    const auto command = std::size_t(std::ranges::find(commands, takeWhile(text, isWordCharacter)) - commands.begin());
    const unsigned isPrivate = takeText(text, "|FUTEX_PRIVATE_FLAG") ? FUTEX_PRIVATE_FLAG : 0;
    const unsigned isRealTime = takeText(text, "|FUTEX_CLOCK_REALTIME") ? FUTEX_CLOCK_REALTIME : 0;
    return command == commands.size() ? std::nullopt : std::optional(command | isPrivate | isRealTime);
}

} // namespace

tracepoints::FormatField fieldInNotation(std::string name, Notation notation)
{
    using enum Notation;
    using tracepoints::FormatField;
    FormatField field{.name = std::move(name),
                      .size = sizeof(std::uint64_t),
                      .isSigned = notation == Signed || notation == SignedHexadecimal || notation == TaskState,
                      .isHexadecimal = notation == Hexadecimal || notation == Registers};
    if (notation == Text) {
        field.kind = FormatField::Kind::Text;
        field.storage = FormatField::Storage::Located;
    } else if (notation == Registers) {
        field.kind = FormatField::Kind::Array;
        field.size *= registerCount;
    } else if (notation == TaskState) {
        for (const auto& [letters, value] : taskStates) {
            if (value != 64)
                field.labels.push_back({std::string(letters), value, value});
        }
    }
    return field;
}

[[gnu::flatten]] std::optional<std::uint64_t> takePrintedValue(std::string_view& text, Notation notation)
{
    switch (notation) {
    case Notation::Hexadecimal:
    case Notation::SignedHexadecimal:
    case Notation::Registers:
        return takeHexadecimal(text);
    case Notation::TaskState:
        return takeTaskState(text);
    case Notation::Device:
        return takeDevice(text);
    case Notation::FutexOperation:
        return takeFutexOperation(text);
    default:
        return takeInteger(text);
    }
}

} // namespace stallview::ftrace
