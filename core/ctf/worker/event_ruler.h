#pragma once

#include "core/ctf/packets/packet_index.h"

#include <QFile>

#include <babeltrace2/babeltrace.h>

namespace stallview::ctf {

/// Tells where in a packet the events lie, which the library does not, by adding up the sizes of the fields that it
/// has decoded. The library shows no event header, so the tag that chooses the header's form is looked up in the file.
class EventRuler {
public:
    /// The metadata is that which the library decodes by.
    EventRuler(const Metadata& metadata, const QString& path, const Packet& packet);

    /// Call for each event of the packet, in order.
    void pass(const bt_event* event, const EventClass& declared, std::uint64_t cycles);
    /// Extends the slice over the event just passed.
    void keep()
    {
        if (m_slice.empty())
            m_slice = m_restart;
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
    };

    void learnHeader(const FieldType& header, bool isBigEndian);
    std::int64_t tagAt(std::uint64_t bit) const;
    void align(unsigned bits) { m_position = (m_position + bits - 1) & ~std::uint64_t{bits - 1}; }
    void passHeader();
    /// The field is null where the library does not show it.
    void passField(const FieldType& type, const bt_field* field);
    void passMembers(const FieldType& type, const bt_field* field);

    const StreamClass& m_stream;
    QFile m_file;
    const uchar* m_bytes = nullptr;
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

    /// The last event that could follow a packet header directly.
    PacketSlice m_restart;
    PacketSlice m_slice;
    std::uint64_t m_latestCycles = 0;
    bool m_isLost = false;
};

} // namespace stallview::ctf
