#pragma once

#include <QtEndian>

#include <cstdint>
#include <string_view>

namespace stallview::perf {

/// Reads values one after another. Past the end they are zero or empty, and isWhole() turns false.
/// Each record takes a dozen of these calls, which the compiler would not inline by itself.
class ByteCursor {
public:
    ByteCursor(std::string_view bytes, bool isBigEndian) : m_rest(bytes), m_isBigEndian(isBigEndian) {}

    [[gnu::always_inline]] std::string_view take(std::uint64_t size)
    {
        if (size > m_rest.size()) [[unlikely]] {
            m_isWhole = false;
            m_rest = {};
            return {};
        }
        const std::string_view taken(m_rest.data(), size);
        m_rest.remove_prefix(size);
        return taken;
    }
    /// For a count from the file, whose product with the size could overflow.
    std::string_view takeArray(std::uint64_t count, std::uint64_t each)
    {
        return take(count > m_rest.size() ? ~std::uint64_t{0} : count * each);
    }

    [[gnu::always_inline]] std::uint16_t u16() { return number<std::uint16_t>(); }
    [[gnu::always_inline]] std::uint32_t u32() { return number<std::uint32_t>(); }
    [[gnu::always_inline]] std::int32_t i32() { return number<std::int32_t>(); }
    [[gnu::always_inline]] std::uint64_t u64() { return number<std::uint64_t>(); }

    /// Up to the first zero among the next bytes, which it passes.
    std::string_view text(std::uint64_t size)
    {
        const std::string_view padded = take(size);
        return padded.substr(0, padded.find('\0'));
    }
    /// A text after its 32-bit length.
    std::string_view sizedText() { return text(u32()); }

    std::size_t left() const { return m_rest.size(); }
    bool isWhole() const { return m_isWhole; }

private:
    template <class Number>
    [[gnu::always_inline]] Number number()
    {
        const std::string_view bytes = take(sizeof(Number));
        if (bytes.empty())
            return 0;
        return m_isBigEndian ? qFromBigEndian<Number>(bytes.data()) : qFromLittleEndian<Number>(bytes.data());
    }

    std::string_view m_rest;
    bool m_isBigEndian;
    bool m_isWhole = true;
};

} // namespace stallview::perf
