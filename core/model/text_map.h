#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

namespace stallview {

struct TextHash : std::hash<std::string_view> {
    using is_transparent = void;
};

/// Owns its keys, and finds a std::string_view without copying it.
template <class Value>
using TextMap = std::unordered_map<std::string, Value, TextHash, std::equal_to<>>;

} // namespace stallview
