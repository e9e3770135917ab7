#pragma once

#include "core/ctf/packets/packet_index.h"

#include <QFile>
#include <QtEndian>

#include <babeltrace2/babeltrace.h>

#include <array>
#include <cstring>

namespace stallview::ctf {

/// Tells where in a packet the events lie, which the library does not, by adding up the sizes of the fields that it
/// has decoded. The library shows no event header, so the tag that chooses the header's form is looked up in the file.
class EventRuler {
public:
    /// The metadata is that which the library decodes by.
    EventRuler(const Metadata& metadata, const QString& path, const Packet& packet);

    /// Call for each event of the packet, in order. The type is a position in Metadata::events.
    void pass(const bt_event* event, std::size_t type, std::uint64_t cycles)
    {
        if (m_isLost)
            return;
        if (isAligned(m_position - m_firstEventBit))
            m_restart = {qint64(m_position / 8), cycles};
        m_latestCycles = std::max(m_latestCycles, cycles);
        const std::uint64_t end = m_position + m_usualBits[type];
        if (end > m_position && end <= m_contentBits && beginsAsUsual()) [[likely]]
            m_position = end;
        else
            measure(event, type);
    }
    /// Extends the slice over the event just passed.
    void keep()
    {
        if (m_slice.empty())
            std::tie(m_slice.beginByte, m_slice.beginCycles) = m_restart;
        m_slice.endBit = m_position;
        m_slice.endCycles = m_latestCycles;
    }
    PacketSlice takeSlice() { return std::exchange(m_slice, {}); }

    /// Whether it has met a field that it cannot measure. The slices are then worthless.
    bool isLost() const { return m_isLost; }
    bool isAtEnd() const { return m_position == m_contentBits; }

private:
    struct HeaderForm {
        EnumRange tags;
        const FieldType* rest = nullptr;

        bool has(std::int64_t tag) const { return tags.low <= tag && tag <= tags.high; }
    };

    void learnHeader(const FieldType& header, bool isBigEndian);
    bool isAligned(std::uint64_t bit) const { return (bit & (m_largestAlignment - 1)) == 0; }
    [[gnu::always_inline]] std::int64_t tagAt(std::uint64_t bit) const
    {
        std::array<uchar, 8> bytes{};
        if (const std::size_t left = m_size - bit / 8; left >= bytes.size()) [[likely]]
            std::memcpy(bytes.data(), m_bytes + bit / 8, bytes.size());
        else
            std::memcpy(bytes.data(), m_bytes + bit / 8, left);
        const quint64 word = m_isTagBigEndian ? qFromBigEndian<quint64>(bytes.data()) >> (64 - bit % 8 - m_tagBits)
                                              : qFromLittleEndian<quint64>(bytes.data()) >> bit % 8;
        return std::int64_t(word & ((quint64{1} << m_tagBits) - 1));
    }
    /// Whether the next event needs no padding and has the header's first form. That header must lie in the packet.
    [[gnu::always_inline]] bool beginsAsUsual() const
    {
        return isAligned(m_position) &&
               (m_headerForms.empty() || m_headerForms.front().has(tagAt(m_position + m_tagBit)));
    }
    void measure(const bt_event* event, std::size_t type);
    void align(unsigned bits) { m_position = (m_position + bits - 1) & ~std::uint64_t{bits - 1}; }
    void passHeader();
    /// The field is null where the library does not show it.
    void passField(const FieldType& type, const bt_field* field);
    void passMembers(const FieldType& type, const bt_field* field);

    const std::vector<EventClass>& m_events;
    const StreamClass& m_stream;
    QFile m_file;
    const uchar* m_bytes = nullptr;
    std::size_t m_size;
    std::uint64_t m_contentBits = 0;
    /// In bits from the packet's start.
    std::uint64_t m_position = 0;
    std::uint64_t m_firstEventBit = 0;
    /// Events that are moved by a multiple of this keep their padding.
    unsigned m_largestAlignment = 8;

    /// The part of an event header before its variant, and the tag within that.
    std::uint64_t m_fixedHeaderBits = 0;
    std::uint64_t m_tagBit = 0;
    unsigned m_tagBits = 0;
    bool m_isTagBigEndian = false;
    std::vector<HeaderForm> m_headerForms;
    /// By type, the size of an event that begins as usual. Zero until one is measured, and where sizes vary.
    std::vector<std::uint64_t> m_usualBits;

    /// The byte and the cycles of the last event that could follow a packet header directly.
    std::pair<qint64, std::uint64_t> m_restart;
    PacketSlice m_slice;
    std::uint64_t m_latestCycles = 0;
    bool m_isLost = false;
};

} // namespace stallview::ctf
