#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <optional>

namespace stallview {

/// An optional number or length in half the room, for events that come by the million. The lowest value means absent.
template <class T>
class PackedOptional {
public:
    constexpr PackedOptional() = default;
    constexpr PackedOptional(std::nullopt_t) {}
    constexpr PackedOptional(T value) : m_bits(std::bit_cast<std::int64_t>(value)) {}
    constexpr PackedOptional(std::optional<T> value) : PackedOptional(value ? PackedOptional(*value) : std::nullopt) {}

    constexpr explicit operator bool() const { return m_bits != absent; }
    constexpr T operator*() const { return std::bit_cast<T>(m_bits); }
    constexpr T value_or(T other) const { return *this ? **this : other; }
    constexpr std::optional<T> get() const { return *this ? std::optional(**this) : std::nullopt; }
    constexpr operator std::optional<T>() const { return get(); }

    /// As with std::optional, absent is less than any value.
    constexpr auto operator<=>(const PackedOptional&) const = default; // NOLINT(modernize-use-nullptr)

private:
    static constexpr std::int64_t absent = std::numeric_limits<std::int64_t>::min();

    std::int64_t m_bits = absent;
};

} // namespace stallview
