#pragma once

#include "core/model/text_scanning.h"

#include <cstdint>
#include <optional>
#include <string_view>

// Each take...() removes what it finds from the front of the text, and leaves the text alone if it finds nothing.

namespace stallview::ftrace {

template <class Test>
constexpr std::string_view takeWhile(std::string_view& text, Test test)
{
    std::size_t size = 0;
    while (size < text.size() && test(text[size]))
        ++size;
    const std::string_view taken(text.data(), size);
    text.remove_prefix(size);
    return taken;
}

constexpr void takeSpaces(std::string_view& text)
{
    takeWhile(text, [](char character) { return character == ' ' || character == '\t'; });
}

/// A number past 64 bits wraps.
constexpr std::optional<std::uint64_t> takeDecimal(std::string_view& text)
{
    std::uint64_t value = 0;
    const auto add = [&](char character) {
        value = isDigit(character) ? value * 10 + unsigned(character - '0') : value;
        return isDigit(character);
    };
    return takeWhile(text, add).empty() ? std::nullopt : std::optional(value);
}

/// With or without 0x.
constexpr std::optional<std::uint64_t> takeHexadecimal(std::string_view& text)
{
    std::string_view rest = text;
    takeText(rest, "0x");
    std::uint64_t value = 0;
    const auto add = [&](char character) {
        const bool isLetter = character >= 'a' && character <= 'f';
        if (isLetter || isDigit(character))
            value = value << 4U | unsigned(isLetter ? character - 'a' + 10 : character - '0');
        return isLetter || isDigit(character);
    };
    if (takeWhile(rest, add).empty())
        return std::nullopt;
    text = rest;
    return value;
}

/// Decimal with any sign, or hexadecimal after 0x.
constexpr std::optional<std::uint64_t> takeInteger(std::string_view& text)
{
    if (text.starts_with("0x"))
        return takeHexadecimal(text);
    const bool isNegative = text.size() > 1 && isDigit(text[1]) && takeText(text, "-");
    const std::optional<std::uint64_t> value = takeDecimal(text);
    return value && isNegative ? 0 - *value : value;
}

} // namespace stallview::ftrace
