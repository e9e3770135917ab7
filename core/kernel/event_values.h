#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

// An event's tracked values in the side buffer: the size of them all, then a cell for each, then the bytes of the
// texts and arrays. A cell is 64 bits and a byte that says whether there is a value. For a text or an array, the bits
// are its offset and size.

namespace stallview::kernel {

/// One of the values that a tracker asked for. It holds only for the event type that gave it.
enum class FieldKey : std::uint32_t { None = 0xffffffff };

/// The integers of an array or sequence. Cast them if they are signed.
class IntegerArray {
public:
    explicit IntegerArray(std::string_view bytes) : m_bytes(bytes) {}

    std::size_t size() const { return m_bytes.size() / sizeof(std::uint64_t); }
    std::uint64_t operator[](std::size_t index) const
    {
        std::uint64_t value = 0;
        std::memcpy(&value, m_bytes.data() + index * sizeof value, sizeof value);
        return value;
    }

private:
    std::string_view m_bytes;
};

/// Read each value as what its EventField::Kind says. One that is not there reads as zero or empty.
class EventValues {
public:
    static constexpr std::size_t headerBytes = sizeof(std::uint32_t);
    static constexpr std::size_t cellBytes = sizeof(std::uint64_t) + 1;
    /// Longer texts and arrays are cut.
    static constexpr std::size_t longestText = 65'535;
    static constexpr std::size_t longestArray = 4096;

    explicit EventValues(const char* bytes) : m_bytes(bytes) {}

    /// False for FieldKey::None, and for a field in an option of a variant that this event did not take.
    bool has(FieldKey key) const { return key != FieldKey::None && cell(key)[cellBytes - 1] != 0; }
    std::uint64_t bits(FieldKey key) const { return key == FieldKey::None ? 0 : read<std::uint64_t>(cell(key)); }
    std::int64_t integer(FieldKey key) const { return static_cast<std::int64_t>(bits(key)); }
    double real(FieldKey key) const { return std::bit_cast<double>(bits(key)); }
    std::string_view text(FieldKey key) const { return {m_bytes + (bits(key) >> 32U), std::uint32_t(bits(key))}; }
    IntegerArray array(FieldKey key) const { return IntegerArray(text(key)); }

    std::size_t byteCount() const { return read<std::uint32_t>(m_bytes); }

private:
    template <class Number>
    static Number read(const char* bytes)
    {
        Number number = 0;
        std::memcpy(&number, bytes, sizeof number);
        return number;
    }
    const char* cell(FieldKey key) const { return m_bytes + headerBytes + std::size_t(key) * cellBytes; }

    const char* m_bytes;
};

/// For a reader: appends the values of EventType::trackedFields to the side buffer, in that order.
class EventValuesWriter {
public:
    EventValuesWriter(std::string& buffer, std::size_t count) : m_buffer(buffer), m_begin(buffer.size())
    {
        buffer.append(EventValues::headerBytes + count * EventValues::cellBytes, '\0');
    }

    void skip() { m_cell += EventValues::cellBytes; }
    void addBits(std::uint64_t bits)
    {
        std::memcpy(&m_buffer[m_cell], &bits, sizeof bits);
        m_buffer[m_cell + sizeof bits] = 1;
        skip();
    }
    /// A text or an array of 64-bit integers, which `append(std::string&)` puts at the end of the buffer.
    template <class Append>
    void addBytes(Append append)
    {
        const std::size_t from = m_buffer.size();
        append(m_buffer);
        addBits(std::uint64_t(from - m_begin) << 32U | (m_buffer.size() - from));
    }
    void finish()
    {
        const auto size = static_cast<std::uint32_t>(m_buffer.size() - m_begin);
        std::memcpy(&m_buffer[m_begin], &size, sizeof size);
    }

private:
    std::string& m_buffer;
    std::size_t m_begin;
    std::size_t m_cell = m_begin + EventValues::headerBytes;
};

} // namespace stallview::kernel
