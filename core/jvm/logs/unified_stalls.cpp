#include "core/jvm/logs/unified_stalls.h"

#include "core/jvm/logs/log_text.h"

namespace stallview {
namespace {

std::optional<StallLine> parseZgcStall(AllocationStall::Kind kind, std::string_view text)
{
    // A thread's name may have brackets of its own.
    const std::size_t close = text.rfind(") ");
    if (close == std::string_view::npos)
        return std::nullopt;
    std::string_view rest = text.substr(close + 2);
    const std::optional<Duration> length = takeLength(rest, 1ms);
    if (!length || !rest.starts_with("ms"))
        return std::nullopt;
    return StallLine{kind, text.substr(0, close), *length, *length};
}

std::optional<StallLine> parsePacing(std::string_view text)
{
    const std::optional<Duration> length = takeLength(text, 1ms);
    if (!length || !takeText(text, " of "))
        return std::nullopt;
    text = trimmedText(text);
    const std::optional<Duration> period = takeLength(text, 1ms);
    if (!period || !takeText(text, " ms (") || !takeThrough(text, "%): "))
        return std::nullopt;
    if (text.starts_with("<total>") || text.starts_with("<average "))
        return std::nullopt;
    return StallLine{AllocationStall::Kind::Pacing, text, *length, std::max(*length, *period)};
}

} // namespace

std::optional<StallLine> parseStallLine(std::string_view message)
{
    if (takeText(message, "Allocation Stall ("))
        return parseZgcStall(AllocationStall::Kind::Allocation, message);
    if (takeText(message, "Relocation Stall ("))
        return parseZgcStall(AllocationStall::Kind::Relocation, message);
    return parsePacing(trimmedText(message));
}

} // namespace stallview
