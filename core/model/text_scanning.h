#pragma once

#include <string_view>

// For the readers of text formats. Unlike <cctype>, these do not depend on the locale.

namespace stallview {

constexpr bool isDigit(char character)
{
    return character >= '0' && character <= '9';
}

constexpr bool isWordCharacter(char character)
{
    return isDigit(character) || character == '_' || ((character | 0x20) >= 'a' && (character | 0x20) <= 'z');
}

/// Removes the prefix, if it is there. Inlined, a literal is compared in an instruction or two, where starts_with()
/// often calls memcmp().
[[gnu::always_inline]] constexpr bool takeText(std::string_view& text, std::string_view prefix)
{
    if (text.size() < prefix.size() || std::char_traits<char>::compare(text.data(), prefix.data(), prefix.size()) != 0)
        return false;
    text.remove_prefix(prefix.size());
    return true;
}

} // namespace stallview
