#pragma once

#include "core/jvm/limits.h"
#include "core/model/jvm_events.h"
#include "core/model/text_scanning.h"

#include <QString>

#include <optional>
#include <string_view>

/// Scanning of log text. A take...() function consumes its match from the front, and leaves the text alone otherwise.
/// None depends on a locale, and a comma is as good as a decimal point.
namespace stallview::jvm {

inline QString logString(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(std::min(text.size(), jvm_limits::textLength)));
}

/// A character for each byte, whatever the encoding.
inline QString bytesAsText(std::string_view bytes)
{
    return QString::fromLatin1(bytes.data(), std::ssize(bytes));
}

constexpr bool holdsText(std::string_view text, std::string_view part)
{
    return text.find(part) != std::string_view::npos;
}

/// The position of the next square bracket, or the size. Several times as quick as find_first_of().
constexpr std::size_t nextBracket(std::string_view text, std::size_t from)
{
    while (from < text.size() && text[from] != '[' && text[from] != ']')
        ++from;
    return from;
}

constexpr std::string_view trimmedText(std::string_view text)
{
    while (!text.empty() && (text.front() == ' ' || text.front() == '\t'))
        text.remove_prefix(1);
    while (!text.empty() && (text.back() == ' ' || text.back() == '\t' || text.back() == '\r'))
        text.remove_suffix(1);
    return text;
}

/// Consumes up to the end of the first `marker`.
constexpr bool takeThrough(std::string_view& text, std::string_view marker)
{
    const std::size_t at = text.find(marker);
    if (at == std::string_view::npos)
        return false;
    text.remove_prefix(at + marker.size());
    return true;
}

/// Not negative, and at most jvm_limits::latestTime.
[[gnu::always_inline]] constexpr std::optional<std::int64_t> takeInteger(std::string_view& text)
{
    constexpr auto largest = static_cast<std::uint64_t>(jvm_limits::latestTime.count());
    std::uint64_t value = 0;
    std::size_t digits = 0;
    for (; digits < text.size() && isDigit(text[digits]); ++digits) {
        if (value > largest / 10)
            return std::nullopt;
        value = value * 10 + static_cast<std::uint64_t>(text[digits] - '0');
    }
    if (digits == 0 || value > largest)
        return std::nullopt;
    text.remove_prefix(digits);
    return static_cast<std::int64_t>(value);
}

/// The same for hexadecimal digits.
std::optional<std::int64_t> takeHexInteger(std::string_view& text);

// A PackedOptional is returned in a register, where std::optional takes a slow way through memory.

/// A decimal number times `unit`, exactly, if that is at most `limit`.
PackedOptional<std::int64_t> takeScaled(std::string_view& text, std::int64_t unit, std::int64_t limit);
/// A decimal number of `unit`s that can be the length of an event.
PackedOptional<Duration> takeLength(std::string_view& text, Duration unit);
/// "19M" or "4576.2K", in bytes.
PackedOptional<std::int64_t> takeSize(std::string_view& text);
/// "2027-01-02T13:24:02.632" with an optional zone; without one it is read as UTC. The JVM cuts the time off at the
/// millisecond, so this gives that millisecond's middle.
PackedOptional<Time> takeDateTime(std::string_view& text);

struct HeapChange {
    std::int64_t before = 0;
    std::int64_t after = 0;
    std::optional<std::int64_t> committed;
};

/// "13M->3M(128M)", "184.0M(3800.0M)->19.3M(3800.0M)" or "32M(25%)->40M(31%)".
std::optional<HeapChange> takeHeapChange(std::string_view& text);

enum class LoggedSpace : std::uint8_t { Other, Young, Old, Metaspace };

/// From HotSpot's name for it in either grammar: "PSYoungGen", "Tenured".
LoggedSpace spaceNamed(std::string_view name);
void noteSpace(CollectionSpaces& spaces, LoggedSpace space, const HeapChange& change);

struct StoppedTime {
    Duration total{};
    /// The part of it spent waiting for the threads to stop.
    std::optional<Duration> reaching;
};

/// "0.0120 seconds", with or without ", Stopping threads took: 0.0005".
std::optional<StoppedTime> takeStoppedTime(std::string_view& text);

} // namespace stallview::jvm
